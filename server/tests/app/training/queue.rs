use super::{DESK, pool, unzipped, utterances};
use crate::test_app::TestApp;
use axum::http::StatusCode;
use service::{Role, training::State};

pub async fn act(person: &TestApp, action: &str, fields: &[(&str, &str)]) -> StatusCode {
    person.post_form(DESK, &[&[("action", action)], fields].concat()).await.status
}

pub async fn settle(person: &TestApp, hours: &str) -> StatusCode {
    act(person, "settle", &[("layer", "asr"), ("hours", hours), ("seed_text", "the the the the the")]).await
}

/// Its id, and its start in seconds.
pub async fn held_by(app: &TestApp, person: &str) -> Option<(String, u32)> {
    let held = utterances(app).await.into_iter().find(|it| it.state == State::Held && it.person == person);
    held.map(|it| (it.id.clone(), it.span().start.0 / 1000))
}

#[tokio::test]
async fn each_correction_changes_what_comes_next_until_the_budget_is_spent() {
    let app = pool().await;
    let (first, second) =
        (app.signed_in("first", Role::Librarian).await, app.signed_in("second", Role::Administrator).await);
    assert_eq!(settle(&first, "soon").await, StatusCode::BAD_REQUEST);
    assert_eq!(settle(&first, "0.0005").await, StatusCode::SEE_OTHER);
    let (id, start) = held_by(&app, "first").await.unwrap();
    let page = first.get(DESK).await.ok().text();
    assert!(start == 3 && page.contains("/collections/c/media/a/1#t=2.75,4.25") && page.contains("weir (75% sure"));

    let text = "where </textarea><b>";
    assert_eq!(act(&second, "save", &[("utterance", &id), ("text", "mine")]).await, StatusCode::BAD_REQUEST);
    assert_eq!(act(&first, "save", &[("utterance", &id), ("text", " ")]).await, StatusCode::BAD_REQUEST);
    assert_eq!(act(&first, "save", &[("utterance", &id), ("text", text)]).await, StatusCode::SEE_OTHER);
    // That was no weir, so the other one is still the best.
    assert_eq!(held_by(&app, "first").await.unwrap().1, 5);
    assert!(!first.get(&format!("{DESK}?utterance={id}")).await.ok().text().contains(text));

    act(&first, "stop", &[]).await;
    act(&second, "save", &[("utterance", &id), ("text", "weir")]).await;
    let (sluice, start) = held_by(&app, "second").await.unwrap();
    assert!(start == 1 && held_by(&app, "first").await.is_none());
    act(&second, "skip", &[("utterance", &sluice)]).await;
    let (last, start) = held_by(&app, "second").await.unwrap();
    assert_eq!(start, 5);
    act(&second, "save", &[("utterance", &last), ("text", "weir")]).await;
    assert!(held_by(&app, "second").await.is_none());
    assert!(second.get(DESK).await.ok().text().contains("The budget is spent"));
}

#[tokio::test(flavor = "multi_thread")]
async fn people_who_ask_at_once_never_get_the_same_utterance() {
    let app = pool().await;
    settle(&app.signed_in("first", Role::Librarian).await, "1").await;
    let mut asking = tokio::task::JoinSet::new();
    for number in 0..16 {
        let person = app.signed_in(&format!("person {}", number / 2), Role::Librarian).await;
        asking.spawn(async move { act(&person, "next", &[]).await });
    }
    assert!(asking.join_all().await.iter().all(|&status| status == StatusCode::SEE_OTHER));
    let all = utterances(&app).await;
    let distinct = |keys: Vec<String>| keys.into_iter().collect::<std::collections::HashSet<_>>().len();
    assert_eq!(all.len(), 6);
    assert_eq!(distinct(all.iter().map(|it| format!("{}{}", it.recording, it.span().start)).collect()), 6);
    assert_eq!(distinct(all.iter().map(|it| it.person.clone()).collect()), 6);
}

#[tokio::test]
async fn a_batch_keeps_to_the_budget_and_only_librarians_see_any_of_it() {
    let app = pool().await;
    let librarian = app.signed_in("first", Role::Librarian).await;
    settle(&librarian, "0.0008").await;
    assert_eq!(act(&librarian, "send", &[("hours", "5")]).await, StatusCode::SEE_OTHER);
    let clips = format!("{DESK}/batches/1/clips.zip");
    assert_eq!(unzipped(librarian.get(&clips).await.ok().body).len(), 3);
    assert_eq!(act(&librarian, "send", &[("hours", "5")]).await, StatusCode::BAD_REQUEST);

    let researcher = app.signed_in("other", Role::Researcher).await;
    for address in ["/transcribe-next", DESK, &clips] {
        assert_eq!(researcher.get(address).await.status, StatusCode::FORBIDDEN);
        assert_ne!(app.get(address).await.status, StatusCode::OK);
    }
    assert_eq!(act(&researcher, "next", &[]).await, StatusCode::FORBIDDEN);
    assert_eq!(act(&librarian, "recall", &[("batch", "1")]).await, StatusCode::SEE_OTHER);
    assert_eq!(librarian.get(&clips).await.status, StatusCode::CONFLICT);
}
