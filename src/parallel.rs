//! Spreads independent work over the processor's cores. The results keep their order.

use std::num::NonZero;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// Each thread costs memory, and the work here is too short to feed more.
const MAX_THREADS: usize = 4;

/// Starting a thread takes about as long as reading this many players' armies or orders.
const PLAYERS_WORTH_A_THREAD: usize = 16;

/// For light work that is done once for each player.
pub fn map_players<T: Sync, R: Send>(players: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    if players.len() < PLAYERS_WORTH_A_THREAD { players.iter().map(work).collect() } else { map(players, work) }
}

/// Does `aside` on another core while this one does `work`.
pub fn join<A: Send, R>(aside: impl Fn() -> A + Sync, work: impl FnOnce() -> R) -> (A, R) {
    thread::scope(|scope| {
        let helper = thread::Builder::new().spawn_scoped(scope, &aside);
        let result = work();
        (helper.map_or_else(|_| aside(), outcome), result)
    })
}

fn outcome<R>(helper: thread::ScopedJoinHandle<R>) -> R {
    helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

pub fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    static CORES: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));
    let threads = MAX_THREADS.min(*CORES).min(items.len());
    let next = AtomicUsize::new(0);
    let share = || {
        let claim = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&at| at < items.len());
        std::iter::from_fn(claim).map(|at| (at, work(&items[at]))).collect::<Vec<_>>()
    };
    let mut results = thread::scope(|scope| {
        // A helper that cannot be started leaves its share to the others.
        let helpers: Vec<_> = (1..threads).flat_map(|_| thread::Builder::new().spawn_scoped(scope, share)).collect();
        let mut results = share();
        results.extend(helpers.into_iter().flat_map(outcome));
        results
    });
    results.sort_unstable_by_key(|&(at, _)| at);
    results.into_iter().map(|(_, result)| result).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn results_keep_the_order_of_the_items() {
        let items: Vec<u32> = (0..5000).collect();
        assert_eq!(super::map(&items, |item| item * 2), (0..10_000).step_by(2).collect::<Vec<_>>());
        assert!(super::map(&items[..0], |item| *item).is_empty());
    }
}
