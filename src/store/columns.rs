//! How Rust values are kept in columns.

use std::io::{Read, Write};

use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use flate2::{Compress, Compression, Decompress};
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ToSqlOutput, ValueRef};
use rusqlite::{Row, ToSql};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::time::Time;

pub struct Json<T>(pub T);

/// JSON, deflated.
pub struct Packed<T>(pub T);

pub struct At(pub Time);

/// With a dictionary, the text need hold only what differs from it.
pub fn deflate(bytes: &[u8], dictionary: Option<&[u8]>) -> Vec<u8> {
    let mut raw = Compress::new(Compression::default(), false);
    if let Some(dictionary) = dictionary {
        raw.set_dictionary(dictionary).expect("a new stream takes a dictionary");
    }
    let mut encoder = ZlibEncoder::new_with_compress(Vec::new(), raw);
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("a vector takes any write")
}

pub fn inflate(bytes: &[u8], dictionary: Option<&[u8]>) -> std::io::Result<Vec<u8>> {
    let mut raw = Decompress::new(false);
    if let Some(dictionary) = dictionary {
        raw.set_dictionary(dictionary)?;
    }
    let mut inflated = Vec::new();
    ZlibDecoder::new_with_decompress(bytes, raw).read_to_end(&mut inflated)?;
    Ok(inflated)
}

fn to_json(value: &impl Serialize) -> rusqlite::Result<String> {
    serde_json::to_string(value).map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
}

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        to_json(&self.0).map(Into::into)
    }
}

/// SQL's null reads as JSON's, and so as None.
impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str_or_null()?.unwrap_or("null")).map(Self).map_err(FromSqlError::other)
    }
}

impl<T: Serialize> ToSql for Packed<T> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        Ok(deflate(to_json(&self.0)?.as_bytes(), None).into())
    }
}

impl<T: DeserializeOwned> FromSql for Packed<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let json = inflate(value.as_blob()?, None).map_err(FromSqlError::other)?;
        serde_json::from_slice(&json).map(Self).map_err(FromSqlError::other)
    }
}

impl ToSql for At {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        // This holds any time from 1678 to 2262. One beyond that still sorts as it should.
        Ok((self.0.as_nanosecond().clamp(i64::MIN.into(), i64::MAX.into()) as i64).into())
    }
}

impl FromSql for At {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        Time::from_nanosecond(value.as_i64()?.into()).map(Self).map_err(FromSqlError::other)
    }
}

/// Reads a column by its name.
pub trait Columns {
    fn json<T: DeserializeOwned>(&self, name: &str) -> rusqlite::Result<T>;
    fn packed<T: DeserializeOwned>(&self, name: &str) -> rusqlite::Result<T>;
    fn time(&self, name: &str) -> rusqlite::Result<Time>;
    fn optional_time(&self, name: &str) -> rusqlite::Result<Option<Time>>;
}

impl Columns for Row<'_> {
    fn json<T: DeserializeOwned>(&self, name: &str) -> rusqlite::Result<T> {
        self.get(name).map(|Json(value)| value)
    }

    fn packed<T: DeserializeOwned>(&self, name: &str) -> rusqlite::Result<T> {
        self.get(name).map(|Packed(value)| value)
    }

    fn time(&self, name: &str) -> rusqlite::Result<Time> {
        self.get(name).map(|At(time)| time)
    }

    fn optional_time(&self, name: &str) -> rusqlite::Result<Option<Time>> {
        Ok(self.get::<_, Option<At>>(name)?.map(|At(time)| time))
    }
}
