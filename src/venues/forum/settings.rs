//! What the config says of the forum.

use std::time::Duration;

use crate::time::Span;
use url::Url;

use super::engine::Engine;
use crate::venues::login::Login;

#[derive(Clone)]
pub struct ForumConfig {
    pub thread: Url,
    pub engine: Option<Engine>,
    pub login: Option<Login>,
    pub login_url: Option<Url>,
    /// With none, the system's own setting is followed.
    pub proxy: Option<reqwest::Proxy>,
    pub poll: Span,
    pub pause: Duration,
    pub max_post_chars: Option<usize>,
    pub flood_seconds: Option<u32>,
    pub post_by_hand: bool,
    pub messages: bool,
}
