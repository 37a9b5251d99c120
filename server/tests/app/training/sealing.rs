//! Nothing sealed or erased reaches a pool, a queue, a clip, a cache or a model, whoever asks.

use super::{
    DESK,
    adapting::{adapt, corpus, derived, members, own_word},
    places, pool,
    queue::{act, held_by, settle},
    select, unzipped, utterances, words,
};
use service::Role;

#[tokio::test]
async fn a_sealed_utterance_leaves_the_pool_the_queue_and_its_batch() {
    let app = pool().await;
    let librarian = app.signed_in("first", Role::Librarian).await;
    settle(&librarian, "1").await;
    act(&librarian, "send", &[("hours", "0.0003")]).await;
    assert!(held_by(&app, "first").await.unwrap().1 == 3 && places(&select(&app, "--hours 1")).len() == 3);

    // It touches the one in hand, and only the clip of one that was sent.
    app.run(&words("seal a --collection c --from 0:03.9 --to 0:04.8"));
    assert!(!librarian.get(DESK).await.ok().text().contains("weir"));
    let batch = unzipped(librarian.get(&format!("{DESK}/batches/1/clips.zip")).await.ok().body);
    assert!(batch.len() == 2 && !String::from_utf8_lossy(&batch["clips.csv"]).contains("weir"));
    act(&librarian, "stop", &[]).await;
    act(&librarian, "recall", &[("batch", "1")]).await;
    assert_eq!(places(&select(&app, "--hours 1")), ["b1", "a7", "b3", "a1"]);

    app.run(&words("erase b --collection c --for-good"));
    assert_eq!(places(&select(&app, "--hours 1")), ["a7", "a1"]);
}

#[tokio::test]
async fn models_and_caches_follow_seals_and_erasure() {
    let app = corpus("").await;
    let [sealed, erased, ..] = &members(&app, "train")[..] else { panic!("there are four to train on") };
    let (export, heard) =
        (words("model export m"), |id: &str| app.path(&format!("data/heard/{}", id[1..].parse::<u8>().unwrap() + 1)));
    adapt(&app, "--name m");
    assert!(app.run(&export).contains(&own_word(sealed)) && heard(sealed).exists());

    app.run(&words(&format!("seal {sealed} --collection c --from 0:09 --to 0:18")));
    assert!(!heard(sealed).exists() && app.refusal(&export).contains("has since been sealed"));
    assert!(app.refusal(&words("model apply m --collection c --replace")).contains("has since been sealed"));
    adapt(&app, "--name m --replace");
    let arpa = app.run(&export);
    assert!(!arpa.contains(&own_word(sealed)) && arpa.contains(&own_word(erased)));

    app.run(&words(&format!("erase {erased} --collection c --for-good")));
    assert!(!heard(erased).exists() && derived(&app, "states").len() == 5);
    assert!(app.refusal(&export).contains("there is no model"));
}

#[tokio::test]
async fn a_correction_moves_with_its_part() {
    let app = pool().await;
    select(&app, "--hours 0.0001 --export 1.zip");
    for (tape, name) in [("b", "a_part1"), ("a", "a_part2")] {
        app.write(&format!("tapes/{name}.wav"), std::fs::read(app.path(&format!("audio/{tape}.wav"))).unwrap());
    }
    app.write("sheet.csv", "id,media\na,a_part1.wav; a_part2.wav\n");
    app.run(&words("import tapes --metadata sheet.csv --collection c --replace"));
    assert_eq!(utterances(&app).await[0].span().start.0, 12_000);
}
