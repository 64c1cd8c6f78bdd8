//! How far back a read of the thread goes.

use crate::campaign::post::post_order;

/// A turn longer than this is taken for a fault in the paging.
pub(super) const MAX_PAGES: usize = 500;
/// With nothing to start from, the thread is read backwards until this many pages in a row hold nothing wanted.
pub(super) const IDLE_PAGES: usize = 2;

/// Where to start, and what to account for.
#[derive(Default)]
pub struct Reach {
    /// Posts to start from, the best first. A later one is used if an earlier has been deleted.
    pub anchors: Vec<String>,
    /// Posts of this turn that were there last time.
    pub known: Vec<String>,
}

impl Reach {
    /// Whether a read that goes backwards has come far enough with this post.
    pub(super) fn is_start(&self, id: &str) -> bool {
        self.anchors.first().is_some_and(|anchor| post_order(id) <= post_order(anchor))
    }
}
