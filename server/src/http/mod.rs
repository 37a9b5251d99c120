//! The router: pages, the JSON API, media and assets.

mod api;
mod assets;
mod clips;
mod feeds;
mod guard;
mod media;
mod ranges;

use app::Site;
use axum::{
    Router, middleware,
    routing::get,
    serve::{ListenerExt, TapIo},
};
use service::Service;
use std::{io, net::SocketAddr};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tower_http::{CompressionLevel, catch_panic::CatchPanicLayer, compression::CompressionLayer};

/// With room for a crowd that arrives at once: the usual backlog of 128 makes the rest wait seconds.
pub fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(4096)
}

/// Nagle's algorithm would hold the end of a reply back until the client's delayed acknowledgement, 40 ms later.
pub fn without_delay(listener: TcpListener) -> TapIo<TcpListener, fn(&mut TcpStream)> {
    listener.tap_io(|stream| drop(stream.set_nodelay(true)))
}

pub fn router(service: Service) -> Router {
    let site = Site { service, assets: assets::address(), styles: assets::styles() };
    let pages = app::pages().layer(middleware::from_fn_with_state(site.clone(), app::frame));
    Router::new()
        .merge(pages)
        .nest("/api/v1", api::routes())
        .merge(feeds::routes())
        .merge(assets::routes())
        .layer(CompressionLayer::new().quality(CompressionLevel::Precise(4)))
        // Past the compression, which would break ranges.
        .merge(media::routes().route_layer(middleware::from_fn(ranges::or_whole)))
        .merge(clips::routes())
        .route("/healthz", get("ok\n"))
        .layer(middleware::from_fn(guard::guard))
        .layer(CatchPanicLayer::new())
        .with_state(site)
}
