//! Where a request came from, and the address at which it reached the site, through any reverse proxy.

use axum::{
    extract::{ConnectInfo, FromRequestParts},
    http::{HeaderMap, Uri, request::Parts, uri::Authority},
};
use ipnet::IpNet;
use std::{
    convert::Infallible,
    net::{IpAddr, Ipv4Addr, SocketAddr},
    str::FromStr,
    sync::Arc,
};

/// What stands in front of the server. `serve` puts it among each request's extensions.
#[derive(Debug, Clone, Default)]
pub struct Front {
    pub public_url: Option<PublicUrl>,
    /// Whose forwarding headers are believed, besides this machine's own.
    pub proxies: Arc<[IpNet]>,
}

/// A scheme and a host, with no slash after them.
#[derive(Debug, Clone)]
pub struct PublicUrl(pub Arc<str>);

impl FromStr for PublicUrl {
    type Err = &'static str;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        let url: Uri = typed.trim().to_lowercase().parse().unwrap_or_default();
        match (url.scheme_str(), url.authority()) {
            (Some(scheme @ ("http" | "https")), Some(host)) if !host.as_str().contains('@') => {
                let at_root = url.path() == "/" && url.query().is_none();
                let url = at_root.then(|| Self(format!("{scheme}://{host}").into()));
                url.ok_or("the site must be at the root of its host name, so leave out the path")
            }
            _ => Err("write it like https://voices.example.org"),
        }
    }
}

/// An extractor, which cannot fail.
#[derive(Debug, Clone)]
pub struct Origin {
    /// For limiting attempts. Workers are promised that it is never stored, so it must not be logged either.
    pub client: IpAddr,
    /// Like `https://voices.example.org`, to go before a path.
    pub site: String,
}

impl Origin {
    pub fn is_secure(&self) -> bool {
        self.site.starts_with("https:")
    }
}

impl<S: Sync> FromRequestParts<S> for Origin {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        // A request with no connection was made inside this process.
        let peer = parts.extensions.get().map_or(Ipv4Addr::LOCALHOST.into(), |it: &ConnectInfo<SocketAddr>| it.ip());
        Ok(parts.extensions.get::<Front>().cloned().unwrap_or_default().origin(peer.to_canonical(), &parts.headers))
    }
}

/// The items of a header, which may be a list and may be repeated.
fn items<'a>(headers: &'a HeaderMap, name: &str) -> impl DoubleEndedIterator<Item = &'a str> + use<'a> {
    headers.get_all(name).into_iter().flat_map(|value| value.to_str().unwrap_or_default().split(',')).map(str::trim)
}

impl Front {
    fn trusts(&self, address: IpAddr) -> bool {
        address.is_loopback() || self.proxies.iter().any(|proxy| proxy.contains(&address))
    }

    fn origin(&self, peer: IpAddr, headers: &HeaderMap) -> Origin {
        // Each proxy appends whom it heard from, so all before the last stranger is that stranger's own claim.
        let mut client = peer;
        for hop in items(headers, "x-forwarded-for").rev() {
            match hop.parse().or_else(|_| hop.parse().map(|with_port: SocketAddr| with_port.ip())) {
                Ok(earlier) if self.trusts(client) => client = IpAddr::to_canonical(&earlier),
                _ => break,
            }
        }
        let reached = || {
            let forwarded = |name| items(headers, name).next().filter(|_| self.trusts(peer));
            let secure = forwarded("x-forwarded-proto").is_some_and(|scheme| scheme.eq_ignore_ascii_case("https"));
            let host = forwarded("x-forwarded-host").or_else(|| items(headers, "host").next());
            let host = host.filter(|host| host.parse::<Authority>().is_ok() && !host.contains('@'));
            format!("{}://{}", if secure { "https" } else { "http" }, host.unwrap_or("localhost"))
        };
        Origin { client, site: self.public_url.as_ref().map_or_else(reached, |url| url.0.to_string()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seen(front: &Front, peer: &str, chain: &str) -> (String, String) {
        let headers = [("host", "inner:8300"), ("x-forwarded-host", "outer.example"), ("x-forwarded-proto", "https")];
        let headers = headers.into_iter().chain([("x-forwarded-for", chain)]);
        let headers = headers.map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect();
        let Origin { client, site } = front.origin(peer.parse().unwrap(), &headers);
        (client.to_string(), site)
    }

    #[test]
    fn only_a_proxy_is_believed_and_only_about_whom_it_heard() {
        let front = Front { proxies: ["10.0.0.0/8".parse().unwrap()].into(), ..Front::default() };
        for (peer, chain, client, site) in [
            ("127.0.0.1", "192.0.2.1", "192.0.2.1", "https://outer.example"),
            ("::1", "198.51.100.9, 192.0.2.1:5000, 10.1.1.1", "192.0.2.1", "https://outer.example"),
            ("10.2.2.2", "192.0.2.1, nonsense", "10.2.2.2", "https://outer.example"),
            ("192.0.2.1", "127.0.0.1", "192.0.2.1", "http://inner:8300"),
        ] {
            assert_eq!(seen(&front, peer, chain), (client.into(), site.into()));
        }
    }

    #[test]
    fn the_public_url_outranks_any_header() {
        let front = Front { public_url: "HTTPS://Voices.example.org/".parse().ok(), ..Front::default() };
        assert_eq!(seen(&front, "127.0.0.1", "").1, "https://voices.example.org");
        for wrong in ["voices.example.org", "https://example.org/voices", "ftp://example.org", ""] {
            assert!(wrong.parse::<PublicUrl>().is_err(), "{wrong}");
        }
    }
}
