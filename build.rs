//! Packs the program's table of relocations, which is otherwise a megabyte of the daemon's memory.

use std::env;
use std::process::Command;

/// The first glibc that can load a packed table.
const NEEDED: [u32; 2] = [2, 36];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is_native = env::var("HOST") == env::var("TARGET");
    if is_native && env::var("TARGET").is_ok_and(|target| target.ends_with("linux-gnu")) && glibc() >= Some(NEEDED) {
        println!("cargo::rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
    }
}

fn glibc() -> Option<[u32; 2]> {
    let answer = String::from_utf8(Command::new("getconf").arg("GNU_LIBC_VERSION").output().ok()?.stdout).ok()?;
    let mut numbers = answer.trim().strip_prefix("glibc ")?.split('.').map(|number| number.parse().ok());
    Some([numbers.next()??, numbers.next()??])
}
