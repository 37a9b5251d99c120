//! What a seal withholds, and what becomes of it when the recording changes.

use super::{DESK, PAGE, SECRET, audio, hits, librarian, open_study, published, saved, seal};
use crate::{studies::worker::field, test_app::TestApp};
use axum::http::StatusCode;

async fn seals_page(app: &TestApp) -> String {
    librarian(app).await.get(&format!("{DESK}/seals")).await.ok().text()
}

#[tokio::test]
async fn a_word_with_its_own_time_goes_alone_and_any_other_takes_its_segment() {
    let app = published().await;
    let librarian = librarian(&app).await;
    // The secret is word 13.
    for (layer, span) in [("goldlayer", ["1:01.6", "1:02.3"]), ("machinelayer", ["1:00", "1:05"])] {
        let page = librarian.get(&format!("{DESK}/seals?words=13-13&layer={layer}")).await.ok().text();
        assert_eq!(["from", "to"].map(|name| field(&page, name).unwrap()), span);
    }
    saved(
        librarian
            .post_form(&format!("{DESK}/seals"), &[("action", "seal"), ("from", "1:01.6"), ("to", "1:02.3")])
            .await,
    );
    let text = async |layer| app.get(&format!("{PAGE}/transcript/txt?layer={layer}")).await.ok().text();
    assert!(text("goldlayer").await.contains("my uncle\n\n[00:01:01] [sealed]\n\n[00:01:02] Narrator: set the fire"));
    assert!(text("machinelayer").await.contains("cracked\n\n[00:01:00] [sealed]\n\n[00:01:10] and then"));
    assert_eq!(
        [
            hits(&app, "q=uncle").await,
            hits(&app, "q=uncle&layer=machinelayer").await,
            hits(&app, "q=%22uncle+set%22").await
        ],
        [1, 0, 0]
    );
}

#[tokio::test]
async fn a_seal_that_would_do_nothing_is_refused() {
    let app = librarian(&published().await).await;
    for (from, to, said) in
        [("1:05", "1:00", "must end after"), ("1:00:00", "1:05:00", "ends at 1:20"), ("60", "65", "is not a time")]
    {
        let reply = app.post_form(&format!("{DESK}/seals"), &[("action", "seal"), ("from", from), ("to", to)]).await;
        assert!(reply.status == StatusCode::BAD_REQUEST && reply.text().contains(said), "{}", reply.text());
        assert_eq!(field(&reply.text(), "from").unwrap(), from);
    }
}

#[tokio::test]
async fn what_cannot_be_sealed_is_withheld_and_the_librarian_is_told() {
    let app = published().await;
    let arguments = ["seal", "one", "--collection", "c", "--from", "1:00", "--to", "1:05"];
    assert!(app.command(&arguments).env("PATH", "").status().unwrap().success());
    let told = seals_page(&app).await;
    assert!(told.contains("ffmpeg is not installed") && told.contains("Layer typed has no times"), "{told}");
    assert_eq!(app.get("/collections/c/media/one/1").await.status, StatusCode::NOT_FOUND);
    let page = app.get(&format!("{PAGE}?layer=typed")).await.ok().text();
    assert!(
        page.contains("video is withheld") && page.contains("transcript is withheld") && !page.contains("bees"),
        "{page}"
    );

    let aligned =
        librarian(&app).await.post_form("/manage/c/upkeep", &[("layer", "typed"), ("from", "goldlayer")]).await;
    assert!(aligned.ok().text().contains("1 transcript now"));
    app.run(&["seal", "one", "--collection", "c", "--confirm"]);
    assert_eq!([hits(&app, "q=bees&layer=typed").await, hits(&app, "q=zorblatt&layer=typed").await], [1, 0]);

    app.write("far/one.csv", "id,Audio\ntwo,https://elsewhere.example/two.mp3\n");
    app.run(&["import", "--metadata", "far/one.csv", "goldlayer/two.vtt", "--collection", "c", "--layer", "goldlayer"]);
    app.run(&["publish", "c"]);
    let addresses = ["/collections/c/recordings/two", "/iiif/c/two/manifest"];
    for sealed in [false, true] {
        if sealed {
            let said =
                app.command(&["seal", "two", "--collection", "c", "--from", "0:01", "--to", "0:02"]).output().unwrap();
            assert!(String::from_utf8_lossy(&said.stderr).contains("held at another site, and cannot be sealed"));
        }
        for address in addresses {
            assert_eq!(app.get(address).await.ok().text().contains("elsewhere.example"), !sealed, "{address}");
        }
    }
    let export =
        super::contents(&librarian(&app).await.post_form("/manage/c/export", &[("sealed", "leave-out")]).await.ok());
    assert!(!export.contains("elsewhere.example") && export.contains("held at another site"));
}

#[tokio::test]
async fn a_new_file_supersedes_nothing_under_a_seal_unconfirmed_and_then_withholds_the_recording() {
    for (file, contents) in [
        ("one.wav", audio(90)),
        ("one.json", b"{\"segments\":[{\"start\":0,\"end\":5,\"text\":\"zorblatt and the ferry\"}]}".to_vec()),
    ] {
        let app = published().await;
        seal(&app);
        app.write(&format!("goldlayer/{file}"), contents);
        let import = ["import", "goldlayer", "--collection", "c", "--layer", "goldlayer"];
        assert!(app.refusal(&import).contains("has sealed passages"));
        assert_eq!(hits(&app, "q=bees").await, 1);
        assert_eq!(librarian(&app).await.get("/collections/c/media/one/1").await.body, audio(80));

        app.run(&[&import[..], &["--replace"]].concat());
        assert_eq!(hits(&app, "q=ferry").await + hits(&app, &format!("q={SECRET}")).await, 0);
        assert_eq!(app.get("/collections/c/media/one/1").await.status, StatusCode::NOT_FOUND);
        assert!(
            app.get(PAGE).await.ok().text().contains("withheld until a librarian")
                && seals_page(&app).await.contains("I have listened")
        );
        saved(librarian(&app).await.post_form(&format!("{DESK}/seals"), &[("action", "confirm")]).await);
        assert_eq!(hits(&app, "q=ferry").await, 1);
    }
}

#[tokio::test]
async fn moving_a_part_moves_its_seals_and_its_links() {
    let app = TestApp::empty().await;
    app.write("in/a.wav", audio(10));
    app.write("in/b.wav", audio(20));
    let import = |offset: &str| {
        app.write("in/sheet.csv", format!("id,file,offset\none,a.wav; b.wav,0:00; {offset}\n"));
        app.run(&["import", "in", "--collection", "c", "--replace"]);
    };
    import("0:10");
    let librarian = librarian(&app).await;
    app.run(&["seal", "one", "--collection", "c", "--from", "0:12", "--to", "0:14"]);
    assert!(librarian.get(&format!("{PAGE}/cite?from=0:15&to=0:16")).await.ok().text().contains("?t=5&amp;part=2"));
    import("1:00");
    let sealing = app.run_json(&["seal", "one", "--collection", "c"]);
    assert!(
        sealing["seals"][0]["start"] == 62.0 && sealing["seals"][0]["end"] == 64.0 && sealing["unconfirmed"] == true,
        "{sealing}"
    );
    assert!(librarian.get(&format!("{PAGE}?t=5&part=2")).await.ok().text().contains("&quot;start&quot;:65.0"));
}

#[tokio::test]
async fn a_study_is_not_opened_on_sealed_evidence_and_one_that_is_open_says_so() {
    let app = published().await;
    open_study(&app).await;
    super::finished_worker(&app).await;
    let researcher = app.signed_in("researcher", service::Role::Researcher).await;
    for sealed in [false, true] {
        sealed.then(|| seal(&app));
        for page in ["/studies/s", "/studies/s/report"] {
            assert_eq!(
                researcher.get(page).await.ok().text().contains("no longer find it: q0, q1, q2"),
                sealed,
                "{page}"
            );
        }
    }
    assert!(
        app.refusal(&["study", "check", "study.toml"])
            .contains("question \"q0\" has evidence in a sealed passage of \"one\"")
    );
}

#[tokio::test]
async fn evaluation_leaves_the_same_stretch_out_of_every_layer() {
    let app = published().await;
    app.run(&["seal", "one", "--collection", "c", "--from", "1:01.6", "--to", "1:02.3"]);
    let scored =
        app.run_json(&["evaluate", "--collection", "c", "--layer", "goldlayer", "--reference", "machinelayer"]);
    assert!(
        scored["overall"]["wer"] == 0.0 && scored["notes"].to_string().contains("Sealed passages in 1 recording"),
        "{scored}"
    );
}
