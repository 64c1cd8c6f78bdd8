//! Shares out the work on pages, so that a flood of requests slows only those who wait in the same lane.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::campaign::secrets::Holder;

const AT_ONCE: usize = 2;

/// One for each player, one for the GM, and one for everybody else.
#[derive(Default)]
pub struct Lanes(Mutex<HashMap<Option<String>, Arc<Semaphore>>>);

impl Lanes {
    /// Waits for a turn, which lasts until the permit is dropped.
    pub async fn enter(&self, holder: Option<&Holder>) -> Option<OwnedSemaphorePermit> {
        let key = holder.map(|holder| holder.player().map(|name| name.key().to_owned()).unwrap_or_default());
        let lane = {
            let mut lanes = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            lanes.entry(key).or_insert_with(|| Arc::new(Semaphore::new(AT_ONCE))).clone()
        };
        lane.acquire_owned().await.ok()
    }
}
