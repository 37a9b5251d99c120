use crate::{
    access::{DESK, PAGE, librarian, listed, published, saved, seal},
    studies::worker::field,
    test_app::TestApp,
};

#[tokio::test]
async fn recordings_are_sorted_and_paged_with_or_without_words() {
    let app = TestApp::empty().await;
    let sheet = "id,Title,Narrator,Date\na,Delta,Ann Young,1990-02-01\nb,Charlie,\"Baker, Zed\",1990-01-31\nc,Bravo,,\nd,Alpha,Moe Miller,1971\n";
    app.write("in/sheet.csv", sheet);
    for (id, count) in [("a", 1), ("b", 4), ("c", 3), ("d", 2)] {
        app.write(
            &format!("in/{id}.vtt"),
            format!("WEBVTT\n\n00:00.000 --> 00:0{count}.000\n{}\n", "bees ".repeat(count)),
        );
    }
    app.run(&["import", "in", "--collection", "c"]);
    app.run(&["publish", "c"]);
    for (sort, order) in
        [("title", "dcba"), ("narrator", "bdac"), ("oldest", "dbac"), ("newest", "abdc"), ("longest", "bcda")]
    {
        for words in ["", "&q=bees", "&metadata=-nothing"] {
            assert_eq!(listed(&app, &format!("sort={sort}{words}")).await.concat(), order, "{sort}{words}");
            assert_eq!(listed(&app, &format!("sort={sort}{words}&offset=1&limit=2")).await.concat(), order[1..3]);
        }
    }
    let found = app.get("/api/v1/search?q=bees&sort=title&limit=1").await.json();
    assert!(found["total_hits"] == 10 && found["recordings"][0]["hits"].as_array().unwrap().len() == 2, "{found}");

    let page = app.get("/collections/c").await.ok().text();
    assert!(page.contains("1970 to 1971: 1 recording") && page.contains("1990 to 1991: 2 recordings"), "{page}");
    for (link, expected) in [("where=Date%3D1990..1991", "ba"), ("where=Narrator%3DAnn%20Young", "a")] {
        assert!(page.contains(&format!("href=\"/collections/c?{link}\"")));
        assert_eq!(listed(&app, link).await.concat(), expected);
    }
}

async fn lasting_link(app: &TestApp, asked: &str) -> String {
    let page = app.get(&format!("{PAGE}/cite?{asked}")).await.ok().text();
    page.split_once("href=\"http://localhost").unwrap().1.split('"').next().unwrap().replace("&amp;", "&")
}

async fn quoted(app: &TestApp, link: &str) -> String {
    let page = app.get(link).await.ok().text();
    let words = page.split("class=\"quoted\"").skip(1).map(|rest| rest.split(['>', '<']).nth(1).unwrap());
    words.collect::<Vec<_>>().join(" ")
}

#[tokio::test]
async fn a_link_to_a_passage_survives_correction_and_import_but_not_a_seal() {
    let app = published().await;
    let link = lasting_link(&app, "words=11-16").await;
    assert!(link.contains("?t=60&passage=") && link == lasting_link(&app, "from=1:00&to=1:04").await, "{link}");
    let untimed = lasting_link(&app, "words=11-16&layer=typed").await;
    for link in [&link, &untimed] {
        for layer in ["goldlayer", "machinelayer", "typed"] {
            assert_eq!(quoted(&app, &format!("{link}&layer={layer}")).await, "my uncle zorblatt set the fire");
        }
    }

    let librarian = librarian(&app).await;
    let base = field(&librarian.get(&format!("{DESK}/transcript")).await.text(), "base").unwrap();
    let edits =
        [("0", "Well now, we always kept bees behind the chapel."), ("2", "My great uncle Zorblatt lit the fire.")];
    let edits = edits.into_iter().flat_map(|(at, text)| [("segment", at), ("speaker", "Narrator"), ("text", text)]);
    let form: Vec<_> = edits.chain([("layer", "goldlayer"), ("base", &base)]).collect();
    saved(librarian.post_form(&format!("{DESK}/transcript"), &form).await);
    for link in [&link, &untimed] {
        assert_eq!(quoted(&app, link).await, "My great uncle Zorblatt lit the fire.");
    }
    app.run(&["import", "machinelayer", "--collection", "c", "--layer", "goldlayer", "--replace"]);
    assert_eq!(quoted(&app, &link).await, "my uncle zorblatt set the fire");

    seal(&app);
    assert_eq!(quoted(&app, &link).await, "");
    assert!(app.get(&link).await.text().contains("is no longer shown"));
}

/// A link that someone has published must lead to the same words in every later release.
#[tokio::test]
async fn the_form_of_a_link_is_fixed() {
    let app = published().await;
    assert_eq!(lasting_link(&app, "words=6-10").await, format!("{PAGE}?t=30&passage=6-5-KiqmaDI1-amqiKiKN"));
}

#[tokio::test]
async fn only_the_player_may_be_framed_and_a_machine_transcript_is_labelled() {
    let app = published().await;
    let framed =
        async |address| !app.get(address).await.ok().header("content-security-policy").contains("frame-ancestors");
    assert_eq!([framed("/embed/c/one").await, framed(PAGE).await], [true, false]);
    for address in [
        "/embed/c/one?layer=lattice",
        "/collections/c?q=bees&layer=lattice",
        "/collections/c/recordings/one/cite?words=0-1&layer=lattice",
    ] {
        assert!(app.get(address).await.text().contains("A machine made this transcript"), "{address}");
    }
    for address in ["/?q=nothing", "/collections/c?q=nothing", "/collections/c/recordings/one?q=nothing"] {
        assert!(app.get(address).await.text().contains("does not prove that it was never said"), "{address}");
    }
}
