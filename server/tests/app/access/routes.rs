//! Every route has a stated rule, and is tried as every kind of viewer.

use super::{collection, finished_worker, librarian, open_study, reader_link};
use crate::{
    studies::worker::Worker,
    test_app::{Reply, TestApp},
};
use Rule::*;
use axum::http::{Request, StatusCode};
use service::Role;
use std::collections::BTreeSet;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Rule {
    Anyone,
    /// Anyone once the collection is published. Until then, librarians and researchers.
    Reading,
    /// Anyone once the collection is published, and until then nobody.
    Feed,
    /// Whoever has the secret in its address. No role stands in for that.
    Secret,
    /// The token of a simulated HIT. The walk's is a real one.
    Simulated,
    Staff,
    Librarians,
    /// Librarians and researchers.
    Evaluators,
    Researchers,
    /// The study's own researcher.
    Owner,
    /// They, and the graders whom they name.
    Graders,
    Administrators,
}

/// The methods, the route and who may use it. Administrators may use whatever any role may.
pub const ROUTES: &[(&str, &str, Rule)] = &[
    ("GET", "/", Anyone),
    ("GET", "/healthz", Anyone),
    ("GET", "/assets/{version}/{*name}", Anyone),
    ("GET POST", "/sign-in", Anyone),
    ("POST", "/sign-out", Anyone),
    ("POST", "/preview/end", Anyone),
    ("GET POST", "/oai", Anyone),
    ("GET", "/sitemap.xml", Anyone),
    ("GET", "/robots.txt", Anyone),
    ("GET", "/api/v1/openapi.json", Anyone),
    ("GET POST", "/take/{study}", Anyone),
    ("GET", "/take/{study}/decline", Anyone),
    ("GET POST", "/take/{study}/withdraw", Anyone),
    ("GET", "/api/v1/search", Reading),
    ("GET", "/api/v1/facets", Reading),
    ("GET", "/api/v1/completions", Reading),
    ("GET", "/collections/{collection}", Reading),
    ("GET", "/collections/{collection}/recordings/{recording}", Reading),
    ("GET", "/collections/{collection}/recordings/{recording}/cite", Reading),
    ("GET", "/collections/{collection}/recordings/{recording}/transcript/{format}", Reading),
    ("GET", "/collections/{collection}/media/{recording}/{part}", Reading),
    ("GET", "/embed/{collection}/{recording}", Feed),
    ("GET", "/iiif/{collection}", Feed),
    ("GET", "/iiif/{collection}/{recording}/manifest", Feed),
    ("GET", "/shared/{secret}", Secret),
    ("GET", "/shared/{secret}/media/{recording}/{part}", Secret),
    ("GET POST", "/welcome/{invitation}", Secret),
    ("GET", "/hit/{token}", Secret),
    ("GET", "/hit/{token}/media/{recording}/{part}", Secret),
    ("GET POST", "/hit/{token}/sound", Secret),
    ("POST", "/hit/{token}/questionnaire/{when}", Secret),
    ("POST", "/hit/{token}/comment", Secret),
    ("GET", "/api/v1/hit/{token}", Secret),
    ("GET", "/api/v1/hit/{token}/complete", Secret),
    ("POST", "/api/v1/hit/{token}/search", Secret),
    ("POST", "/api/v1/hit/{token}/page", Secret),
    ("POST", "/api/v1/hit/{token}/open", Secret),
    ("POST", "/api/v1/hit/{token}/events", Secret),
    ("POST", "/api/v1/hit/{token}/wait", Simulated),
    ("POST", "/api/v1/hit/{token}/answer", Secret),
    ("POST", "/hit/{token}/withdraw", Secret),
    ("GET POST", "/password", Staff),
    ("GET POST", "/manage", Librarians),
    ("GET", "/history", Librarians),
    ("GET POST", "/searches", Librarians),
    ("GET POST", "/manage/{collection}", Librarians),
    ("GET POST", "/manage/{collection}/publishing", Librarians),
    ("GET POST", "/manage/{collection}/export", Librarians),
    ("GET POST", "/manage/{collection}/upkeep", Librarians),
    ("GET", "/manage/{collection}/history", Librarians),
    ("GET POST", "/manage/{collection}/recordings/{recording}", Librarians),
    ("GET POST", "/manage/{collection}/recordings/{recording}/record", Librarians),
    ("GET POST", "/manage/{collection}/recordings/{recording}/index", Librarians),
    ("GET POST", "/manage/{collection}/recordings/{recording}/transcript", Librarians),
    ("GET POST", "/manage/{collection}/recordings/{recording}/versions", Librarians),
    ("GET POST", "/manage/{collection}/recordings/{recording}/seals", Librarians),
    ("GET", "/manage/{collection}/recordings/{recording}/history", Librarians),
    ("GET POST", "/import", Librarians),
    ("GET POST", "/import/{upload}", Librarians),
    ("POST", "/import/{upload}/discard", Librarians),
    ("GET POST", "/jobs", Librarians),
    ("GET", "/jobs/{number}", Librarians),
    ("POST", "/jobs/{number}/cancel", Librarians),
    ("GET", "/transcribe-next", Librarians),
    ("GET POST", "/transcribe-next/{collection}", Librarians),
    ("POST", "/transcribe-next/{collection}/results", Librarians),
    ("GET", "/transcribe-next/{collection}/batches/{batch}/clips.zip", Librarians),
    ("GET", "/evaluation", Evaluators),
    ("GET", "/collections/{collection}/evaluation", Evaluators),
    ("GET", "/collections/{collection}/evaluation/{recording}", Evaluators),
    ("GET", "/studies", Staff),
    ("POST", "/studies", Researchers),
    ("GET", "/studies/{study}", Owner),
    ("GET POST", "/studies/{study}/design", Owner),
    ("GET", "/studies/{study}/design.toml", Owner),
    ("GET", "/studies/{study}/recruiting", Owner),
    ("POST", "/studies/{study}/recruiting/{action}", Owner),
    ("GET", "/studies/{study}/report", Owner),
    ("GET", "/studies/{study}/report/{file}", Owner),
    ("GET POST", "/studies/{study}/review", Owner),
    ("GET", "/studies/{study}/hits/{hit}", Owner),
    ("GET POST", "/studies/{study}/grading", Graders),
    ("POST", "/studies/{study}/graders", Owner),
    ("GET POST", "/studies/{study}/payment", Owner),
    ("GET", "/studies/{study}/export", Owner),
    ("GET", "/studies/{study}/export.zip", Owner),
    ("GET POST", "/accounts", Administrators),
];

/// The accounts that walk, each named for what it is.
pub const ACCOUNTS: [(&str, Role); 6] = [
    ("other grader", Role::Grader),
    ("grader", Role::Grader),
    ("other researcher", Role::Researcher),
    ("researcher", Role::Researcher),
    ("librarian", Role::Librarian),
    ("administrator", Role::Administrator),
];

impl Rule {
    fn admits(self, viewer: &str, published: bool) -> bool {
        let among = |names: &[&str]| viewer == "administrator" || names.iter().any(|name| viewer.ends_with(name));
        match self {
            Anyone | Secret => true,
            Reading => published || among(&["librarian", "researcher"]),
            Feed => published,
            Simulated => false,
            Staff => viewer != "visitor",
            Librarians => among(&["librarian"]),
            Evaluators => among(&["librarian", "researcher"]),
            Researchers => among(&["researcher"]),
            Owner => ["researcher", "administrator"].contains(&viewer),
            Graders => ["grader", "researcher", "administrator"].contains(&viewer),
            Administrators => among(&[]),
        }
    }
}

/// A site with something at every route.
pub struct Walk {
    pub app: TestApp,
    pub worker: Worker,
    code: String,
    shared: String,
    assets: String,
}

const BOUNDARY: &str = "multipart/form-data; boundary=b";
const ANY_ID: &str = "00000000-0000-4000-8000-000000000000";

impl Walk {
    pub async fn new() -> Self {
        let app = collection().await;
        open_study(&app).await;
        app.signed_in("grader", Role::Grader).await;
        let researcher = app.signed_in("researcher", Role::Researcher).await;
        researcher.post_form("/studies/s/graders", &[("names", "grader")]).await;
        librarian(&app).await.post_form("/jobs", &[("collection", "c"), ("layer", "new")]).await;
        let assets = app.get("/").await.text().split("/assets/").nth(1).unwrap()[..16].to_owned();
        let (code, shared) = (finished_worker(&app).await, reader_link(&app, &[("reads", "1"), ("hears", "1")]).await);
        Self { worker: Worker::enter(&app, "/take/s?worker=second").await, app, code, shared, assets }
    }

    pub async fn as_viewer(&self, viewer: &str) -> TestApp {
        match ACCOUNTS.iter().find(|(name, _)| *name == viewer) {
            Some(&(name, role)) => self.app.signed_in(name, role).await,
            None => self.app.clone(),
        }
    }

    /// With `true_secrets`, the route's token is one that was given out.
    pub async fn address(&self, route: &str, true_secrets: bool) -> String {
        let secret =
            |real: &str| if true_secrets { real.rsplit('/').next().unwrap().to_owned() } else { ANY_ID.into() };
        let mut address = route.to_owned();
        if route.contains("{upload}") {
            let body =
                "--b\r\nContent-Disposition: form-data; name=\"files\"; filename=\"a.txt\"\r\n\r\nwords\r\n--b--\r\n";
            let sent =
                librarian(&self.app).await.send(Request::post("/import").header("content-type", BOUNDARY), body).await;
            address = address.replace("/import/{upload}", sent.header("location"));
        }
        if route.contains("{invitation}") {
            let invitation = self.app.service.invite(&service::Viewer::command_line(), "newcomer", Role::Grader).await;
            address = address.replace("{invitation}", &secret(&invitation.unwrap()));
        }
        let (token, shared) = (secret(&self.worker.page), secret(&self.shared));
        let values = [
            ("token", &*token),
            ("secret", &shared),
            ("hit", &self.code),
            ("version", &self.assets),
            ("*name", "site.css"),
        ];
        let fixed = [
            ("collection", "c"),
            ("recording", "one"),
            ("study", "s"),
            ("part", "1"),
            ("number", "1"),
            ("format", "vtt"),
        ];
        let more = [("file", "report.html"), ("action", "block"), ("when", "after"), ("batch", "1")];
        let filled = values.into_iter().chain(fixed).chain(more);
        filled.fold(address, |address, (name, value)| address.replace(&format!("{{{name}}}"), value))
    }

    /// Each is well enough formed to reach the check of who is asking, and changes nothing that a later one needs.
    async fn send(&self, viewer: &TestApp, method: &str, address: &str) -> Reply {
        let multipart = ["/import", "/studies", "/studies/s/design", "/studies/s/payment"].contains(&address)
            || address.ends_with("/results");
        let json = serde_json::json!({ "id": ANY_ID, "position": 9, "query": ANY_ID, "offset": 0, "recording": "one", "ending": "gave_up" });
        let (kind, body) = match method {
            "GET" => return viewer.get(&format!("{address}?collection=c&q=chapel&layer=machinelayer")).await,
            _ if multipart => {
                (BOUNDARY, "--b\r\nContent-Disposition: form-data; name=\"layer\"\r\n\r\nx\r\n--b--\r\n".into())
            }
            _ if address.ends_with("/events") => ("application/json", "[]".into()),
            _ if address.ends_with("/wait") => ("application/json", "0".into()),
            _ if address.starts_with("/api/") => ("application/json", json.to_string()),
            _ if address.ends_with("/grading") => {
                ("application/x-www-form-urlencoded", "answer=none&outcome=correct".into())
            }
            _ => ("application/x-www-form-urlencoded", "names=grader&text=&visit=&consent=&code=".into()),
        };
        viewer.send(Request::post(address).header("content-type", kind), body).await
    }
}

fn is_denied(reply: &Reply) -> bool {
    let to_sign_in = reply.headers.get("location").is_some_and(|to| to.to_str().unwrap().starts_with("/sign-in"));
    to_sign_in || [401, 403, 404].contains(&reply.status.as_u16())
}

#[tokio::test]
async fn every_route_has_a_stated_rule() {
    let walk = Walk::new().await;
    // axum lists its routes only in its debugging form, and a route's methods only when it refuses another.
    let described = format!("{:?}", earwitness::http::router(walk.app.service.clone()));
    let routes =
        described.split('"').skip(1).step_by(2).filter(|text| text.starts_with('/') && !text.contains("__private__"));
    let mut served = BTreeSet::new();
    for route in routes.map(|route| route.replace(&walk.assets, "{version}")) {
        let refusal = walk.app.send(Request::delete(walk.address(&route, true).await), ()).await;
        let methods = refusal.headers.get("allow").map(|methods| methods.to_str().unwrap().to_owned());
        // The API's root answers only that there is no such route.
        let methods = methods
            .or_else(|| (!route.starts_with("/api/v1") || route.len() > 8).then(|| "ANY".into()))
            .unwrap_or_default();
        served.extend(
            methods
                .split(',')
                .filter(|method| !["HEAD", ""].contains(method))
                .map(|method| format!("{method} {route}")),
        );
    }
    let stated: BTreeSet<_> = ROUTES
        .iter()
        .flat_map(|(methods, route, _)| methods.split(' ').map(move |method| format!("{method} {route}")))
        .collect();
    assert!(served == stated, "with no rule: {:#?}\nnot served: {:#?}", &served - &stated, &stated - &served);
}

#[tokio::test]
async fn every_route_keeps_its_rule_for_every_viewer() {
    let (walk, mut faults) = (Walk::new().await, Vec::new());
    for published in [false, true] {
        published.then(|| walk.app.run(&["publish", "c"]));
        let due =
            ROUTES.iter().filter(|(.., rule)| !published || matches!(rule, Reading | Feed | Librarians | Evaluators));
        for (method, route, rule) in
            due.flat_map(|&(methods, route, rule)| methods.split(' ').map(move |method| (method, route, rule)))
        {
            for viewer in ["visitor"].into_iter().chain(ACCOUNTS.map(|(name, _)| name)) {
                // A HIT's true token is tried once, since some of its routes end it.
                let true_secrets = rule != Secret || viewer == "visitor";
                let address = walk.address(route, true_secrets).await;
                let reply = walk.send(&walk.as_viewer(viewer).await, method, &address).await;
                let admitted = true_secrets && rule.admits(viewer, published);
                if is_denied(&reply) == admitted
                    || reply.status.is_server_error()
                    || (method == "GET" && admitted && reply.status == StatusCode::BAD_REQUEST)
                {
                    let text = reply.text();
                    let said = text.split("<main").last().unwrap().chars().take(160).collect::<String>();
                    faults.push(format!(
                        "{method} {route} gave {viewer} {} (published: {published}) {said}",
                        reply.status
                    ));
                }
                assert!(reply.header("content-security-policy").contains("script-src 'self'"), "{route}");
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[tokio::test]
async fn every_form_is_refused_from_another_site() {
    let walk = Walk::new().await;
    let administrator = walk.as_viewer("administrator").await;
    for (_, route, _) in ROUTES.iter().filter(|(methods, ..)| methods.contains("POST")) {
        let request = Request::post(walk.address(route, true).await).header("sec-fetch-site", "cross-site");
        assert!(administrator.send(request, ()).await.text().contains("sent from another site"), "{route}");
    }
}
