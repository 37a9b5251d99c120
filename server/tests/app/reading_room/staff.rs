use crate::{
    access::{librarian, published},
    test_app::TestApp,
};
use axum::http::{Request, StatusCode};
use service::{Role, Viewer};

const PASSWORD: &str = "a long enough phrase";

#[tokio::test]
async fn the_first_administrator_comes_from_a_link_that_is_offered_only_until_then() {
    let app = TestApp::empty().await;
    let offer = async || {
        app.service.first_invitation(&Viewer::command_line()).await.unwrap().map(|token| format!("/welcome/{token}"))
    };
    let (stale, link) = (offer().await.unwrap(), offer().await.unwrap());
    assert_eq!(app.get(&stale).await.status, StatusCode::NOT_FOUND);
    let first = app.after(&app.post_form(&link, &[("name", "first"), ("password", PASSWORD)]).await);
    assert_eq!(offer().await, None);

    let act = async |action: &str, name: &str, role: &str| {
        first.post_form("/accounts", &[("action", action), ("name", name), ("role", role)]).await
    };
    let page = act("add", "second", "librarian").await.ok().text();
    let link = format!("/welcome/{}", &page.split_once("/welcome/").unwrap().1[..32]);
    let second = app.after(&app.post_form(&link, &[("name", "renamed"), ("password", PASSWORD)]).await);
    second.get("/manage").await.ok();
    for (action, name, said) in [
        ("add", "Second", "already an account"),
        ("close", "first", "your own account"),
        ("role", "first", "your own account"),
    ] {
        assert!(act(action, name, "grader").await.text().contains(said), "{action}");
    }
    assert!(
        !second.get("/history").await.text().contains("role")
            && first.get("/history").await.text().contains("Gave second the role librarian")
    );
    act("role", "second", "grader").await.ok();
    assert_eq!(second.get("/manage").await.status, StatusCode::FORBIDDEN);
    act("close", "second", "grader").await.ok();
    assert_eq!(second.get("/password").await.status, StatusCode::SEE_OTHER);
    assert_eq!(
        app.post_form("/sign-in", &[("name", "second"), ("password", PASSWORD)]).await.status,
        StatusCode::BAD_REQUEST
    );

    let change = async |old| first.post_form("/password", &[("old", old), ("new", "another long phrase")]).await;
    assert_eq!(change("wrong").await.status, StatusCode::BAD_REQUEST);
    app.after(&change(PASSWORD).await).get("/accounts").await.ok();
    assert_eq!(first.get("/accounts").await.status, StatusCode::SEE_OTHER);
}

#[tokio::test]
async fn one_address_cannot_go_on_guessing_across_accounts() {
    let app = TestApp::empty().await;
    let guess = async |name: usize, from: &str| {
        let request = Request::post("/sign-in")
            .header("content-type", "application/x-www-form-urlencoded")
            .header("x-forwarded-for", from);
        app.send(request, format!("name={name}&password=guess")).await.text().contains("from your address")
    };
    for name in 0..50 {
        assert!(!guess(name, &format!("2001:db8::{name}")).await);
    }
    assert!(guess(50, "2001:db8::ff").await && !guess(50, "192.0.2.1").await);
}

#[tokio::test]
async fn visitors_searches_are_counted_and_nobody_elses() {
    let app = published().await;
    for address in [
        "/collections/c?q=Bees",
        "/collections/c?q=+bees",
        "/collections/c?q=bees&offset=20",
        "/?q=herons",
        "/collections/c",
    ] {
        app.get(address).await.ok();
    }
    app.signed_in("researcher", Role::Researcher).await.get("/?q=owls").await.ok();
    let tallies = app.service.tallies(&Viewer::command_line()).await.unwrap();
    let rows = |rows: &[service::search::Tallied]| {
        rows.iter().map(|it| format!("{}:{} {}", it.collection, it.query, it.searches)).collect::<Vec<_>>()
    };
    assert_eq!(rows(&tallies.commonest), ["c:bees 2", ":herons 1"]);
    assert_eq!(rows(&tallies.fruitless), [":herons 1"]);
    let librarian = librarian(&app).await;
    assert!(librarian.get("/searches").await.text().contains("herons"));
    librarian.post_form("/searches", &[]).await;
    assert!(!librarian.get("/searches").await.text().contains("herons"));
}
