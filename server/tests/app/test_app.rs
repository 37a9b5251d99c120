use axum::{
    Router,
    body::{Body, to_bytes},
    http::{HeaderMap, Request, StatusCode, header, request::Builder},
};
use model::links;
use serde_json::Value;
use service::{Role, Service, Viewer};
use std::{fs, path::PathBuf, process::Command, sync::Arc};
use tempfile::TempDir;
use tower::ServiceExt;

/// A data folder with its router, as one person sees it: a visitor, until `signed_in`.
#[derive(Clone)]
pub struct TestApp {
    pub service: Service,
    folder: Arc<TempDir>,
    router: Router,
    cookie: Option<String>,
}

pub struct Reply {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl TestApp {
    pub async fn empty() -> Self {
        let folder = Arc::new(tempfile::tempdir().unwrap());
        let service = Service::create(&folder.path().join("data")).await.unwrap();
        Self { router: earwitness::http::router(service.clone()), service, folder, cookie: None }
    }

    pub async fn demo() -> Self {
        let app = Self::empty().await;
        earwitness::demo::install(&app.service).await.unwrap();
        app
    }

    pub async fn signed_in(&self, name: &str, role: Role) -> Self {
        let token = self.service.grant_session(&Viewer::command_line(), name, role).await.unwrap();
        Self { cookie: Some(format!("earwitness_session={token}")), ..self.clone() }
    }

    /// With the cookie that a reply set.
    pub fn after(&self, reply: &Reply) -> Self {
        Self { cookie: reply.header("set-cookie").split(';').next().map(Into::into), ..self.clone() }
    }

    /// With that cookie besides its own.
    pub fn with_cookie_of(&self, reply: &Reply) -> Self {
        let cookies = [self.cookie.clone(), self.after(reply).cookie].into_iter().flatten();
        Self { cookie: Some(cookies.collect::<Vec<_>>().join("; ")), ..self.clone() }
    }

    /// A path in the folder that commands run in. The data folder is `data`.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_earwitness"));
        command.current_dir(self.folder.path()).args(["--data", "data"]).args(arguments);
        command.env("EARWITNESS_MODELS", self.path("models"));
        command
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn run(&self, arguments: &[&str]) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    pub fn run_json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.run(&[arguments, &["--json"]].concat())).unwrap()
    }

    /// All that a command that must fail printed.
    #[track_caller]
    pub fn refusal(&self, arguments: &[&str]) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(!output.status.success(), "{arguments:?} succeeded");
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    }

    pub async fn send(&self, mut request: Builder, body: impl Into<Body>) -> Reply {
        if let Some(cookie) = &self.cookie {
            request = request.header(header::COOKIE, cookie);
        }
        let response = self.router.clone().oneshot(request.body(body.into()).unwrap()).await.unwrap();
        let (parts, body) = response.into_parts();
        Reply { status: parts.status, headers: parts.headers, body: to_bytes(body, usize::MAX).await.unwrap().into() }
    }

    pub async fn get(&self, address: &str) -> Reply {
        self.send(Request::get(address), ()).await
    }

    pub async fn post_form(&self, address: &str, fields: &[(&str, &str)]) -> Reply {
        let fields: Vec<_> = fields.iter().map(|(name, value)| format!("{name}={}", links::escape(value))).collect();
        let request = Request::post(address).header(header::CONTENT_TYPE, "application/x-www-form-urlencoded");
        self.send(request, fields.join("&")).await
    }
}

impl Reply {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.status, StatusCode::OK, "{}", self.text());
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_else(|error| panic!("{error}: {}", self.text()))
    }

    #[track_caller]
    pub fn header(&self, name: &str) -> &str {
        self.headers
            .get(name)
            .unwrap_or_else(|| panic!("no {name} in {}: {}", self.status, self.text()))
            .to_str()
            .unwrap()
    }
}
