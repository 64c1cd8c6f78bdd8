//! Tells which engine a page comes from.

use super::engine::Engine;
use super::page;
use super::response::Response;

/// The engine that reads the most posts whole, of those whose mark the page bears: a post can link to any engine's
/// site, and one engine's versions share their marks. A theme may drop the mark, so then the others are tried.
pub fn of_page(response: &Response) -> Option<Engine> {
    let score = |engine: &Engine| {
        let posts = page::Page::of(page::posts_in(response, engine)).posts;
        let told = posts.iter().filter(|post| post.author_id.is_some() && post.flaw.is_none()).count();
        let is_marked = engine.has_marked(&response.html);
        (is_marked && !posts.is_empty(), told, is_marked, posts.len())
    };
    let scored = Engine::built_in().map(|engine| (score(&engine), engine));
    // A page that tells no version, such as a login page, is taken for one that can be logged in to.
    let rank = |((reads_own, told, is_marked, found), engine): &((bool, usize, bool, usize), Engine)| {
        (*reads_own, *told, *is_marked, *found, !*reads_own && engine.can_post())
    };
    let ((_, told, is_marked, _), engine) = scored.min_by_key(|one| std::cmp::Reverse(rank(one)))?;
    (is_marked || told > 0).then_some(engine)
}

/// For a members' thread, where a guest gets only a login page that names no engine.
pub fn of_address(address: &str) -> Option<Engine> {
    Engine::built_in().filter(|engine| engine.has_threads_at(address)).min_by_key(|engine| !engine.can_post())
}
