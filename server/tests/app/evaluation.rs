use crate::test_app::TestApp;
use axum::http::StatusCode;
use serde_json::{Value, json};
use service::Role;

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

fn real_data(path: &str) -> String {
    format!("{}/{path}", std::env::var("EARWITNESS_REAL_DATA").expect("EARWITNESS_REAL_DATA names the folder"))
}

#[tokio::test]
async fn score_wer_reads_any_format_and_locates_faults() {
    let app = TestApp::empty().await;
    app.write("said.stm", "tape 1 ada 0 4 the\u{a0}(uh) { saw mill / sawmill } burned\n");
    app.write("heard.ctm", "\u{feff}tape A 0 1 The\r\ntape A 1 1 sawmill\r\ntape A 2 1 turned\r\n");
    app.write("other.vtt", "WEBVTT\n\n00:00.000 --> 00:03.000\nthe sawmill turned\n");
    for hypothesis in ["heard.ctm", "other.vtt"] {
        let scores = app.run_json(&["score", "wer", "--ref", "said.stm", "--hyp", hypothesis, "-D", "--alignments"]);
        let counts =
            ["words", "correct", "substitutions", "deletions", "insertions", "wer"].map(|it| number(&scores[it]));
        assert_eq!(counts, [4.0, 3.0, 1.0, 0.0, 0.0, 0.25]);
        assert_eq!(
            scores["alignments"][0]["steps"][3],
            json!({"edit": "substitution", "reference": "burned", "hypothesis": "turned"})
        );
    }
    app.write("heard.ctm", "tape A 0 1 the\ntape A soon 1 sawmill\n");
    assert!(
        app.refusal(&words("score wer --ref said.stm --hyp heard.ctm")).contains("heard.ctm:2: \"soon\" is not a time")
    );
}

#[tokio::test]
async fn score_kws_reports_by_term_and_speaker() {
    let app = TestApp::empty().await;
    app.write("e", r#"<ecf><excerpt audio_filename="tape.wav" channel="1" tbeg="0" dur="10000"/></ecf>"#);
    app.write("r", "LEXEME tape 1 5 1 mill lex ada <NA>\nLEXEME tape 1 50 1 mill lex otis <NA>\n");
    app.write("terms.txt", "Ferry\nMill\n");
    app.write("k", app.run(&words("keywords --keywords terms.txt --kwlist")));
    let hit = r#"<kw file="tape" channel="1" tbeg="5" dur="1" score="0.9" decision="YES"/>"#;
    app.write("s", format!("<kwslist>\n<detected_kwlist kwid=\"KW-00002\">{hit}</detected_kwlist></kwslist>"));
    let command = words("score kws --ecf e --rttm r --kwlist k --kwslist s --by-term --by-speaker --alignments");
    let scores = app.run_json(&command);
    let figures = ["terms", "targets", "correct", "false_alarms", "misses", "atwv", "mtwv", "otwv", "stwv", "map"];
    assert_eq!(figures.map(|it| number(&scores[it])), [1.0, 2.0, 1.0, 0.0, 1.0, 0.5, 0.5, 0.5, 0.5, 0.5]);
    assert_eq!([&scores["by_term"][0]["twv"], &scores["by_term"][1]["twv"]], [&Value::Null, &json!(0.5)]);
    assert_eq!([&scores["by_speaker"][1]["atwv"], &scores["alignments"][1]["result"]], [&json!(0.0), &json!("MISS")]);
    app.write("s", "<kwslist>\n<detected_kwlist kwid=\"other\"/></kwslist>");
    assert!(app.refusal(&command).contains("s:2: the term \"other\" is not in the KWList"));
}

#[tokio::test]
async fn the_command_and_the_page_agree_and_only_staff_see_it() {
    let app = TestApp::demo().await;
    let done = app.run_json(&words("evaluate --collection demo --layer whisper-base --layer pocketsphinx --by gender"));
    let (good, poor) = (&done["overall"], &done["other_layers"][0]["overall"]);
    assert!(number(&good["wer"]) < number(&poor["wer"]) && number(&good["map"]) > number(&poor["map"]));
    let groups = done["groups"].as_array().unwrap();
    assert_eq!(groups.iter().map(|it| it["name"].as_str().unwrap()).collect::<Vec<_>>(), ["Female", "Male"]);
    assert_eq!(groups.iter().map(|it| number(&it["targets"])).sum::<f64>(), number(&good["targets"]));

    let address = "/collections/demo/evaluation?layer=whisper-base&by=gender";
    let researcher = app.signed_in("researcher", Role::Researcher).await;
    let page = researcher.get(address).await.ok().text();
    assert!(page.contains(&format!("{:.1} (", 100.0 * number(&good["wer"]))) && page.contains("gender: Female"));
    let refused = researcher.get("/collections/demo/evaluation?by=height").await;
    assert!(refused.status == StatusCode::BAD_REQUEST && refused.text().contains("Birth year"));
    for address in [address, "/evaluation", "/collections/demo/evaluation/ada-quill?layer=whisper-base"] {
        researcher.get(address).await.ok();
        assert!(app.get(address).await.header("location").starts_with("/sign-in"));
    }
    assert!(app.refusal(&words("evaluate --collection demo --study demo")).contains("has searched for any words yet"));
}

#[tokio::test]
async fn sets_serve_for_degrading_tuning_and_evaluating() {
    let app = TestApp::demo().await;
    let partition = words("partition --collection demo --eval 0.2 --dev 0.1");
    let made = app.run_json(&partition);
    assert!(app.refusal(&partition).contains("already partitioned"));
    let made_layer = app.run_json(&words("degrade --collection demo --wer 38"));
    assert!(
        app.refusal(&words("degrade --collection demo --wer 20 --layer whisper-base --replace"))
            .contains("another name")
    );

    let evaluate = |more: &str| format!("evaluate --collection demo --layer simulated-38 {more}");
    let all = app.run_json(&words(&evaluate("--seed 1")));
    assert!(all["overall"]["wer"] == made_layer["wer"] && (number(&made_layer["wer"]) - 0.38).abs() < 0.005);
    assert_eq!(all["layer"]["kind"], "simulated");
    assert!(app.run(&words(&evaluate("--set dev"))).starts_with("simulated-38 (simulated) against"));
    app.run(&["publish", "demo"]);
    assert_eq!(app.get("/collections/demo?layer=simulated-38").await.status, 404);
    app.run(&["publish", "demo", "--layers", "reference,simulated-38"]);
    assert!(
        app.get("/collections/demo/recordings/ada-quill?layer=simulated-38").await.ok().text().contains("is simulated")
    );

    for format in ["json", "vtt", "srt", "txt", "ctm"] {
        let address = format!("/collections/demo/recordings/ada-quill/transcript/{format}?layer=simulated-38");
        let (name, file) = (format!("kept.{format}"), app.get(&address).await.ok().text());
        assert!(file.contains("is simulated"), "{format}");
        app.write(&name, file);
        let scores = app.run_json(&["score", "wer", "--ref", "kept.json", "--hyp", &name, "--normalise"]);
        assert!(number(&scores["wer"]) == 0.0 && number(&scores["words"]) > 300.0, "{format}: {scores}");
    }
    assert!(app.refusal(&words("degrade --collection demo --wer 20 --layer m10")).contains("simulated-m10"));

    let (dev, tuned) =
        (app.run_json(&words(&evaluate("--set dev"))), app.run_json(&words(&evaluate("--set eval --tune-on dev"))));
    assert_eq!(number(&tuned["tuned_threshold"]), number(&dev["overall"]["mtwv_threshold"]));
    let ids: Vec<&Value> = tuned["recordings"].as_array().unwrap().iter().map(|it| &it["id"]).collect();
    assert_eq!(json!(ids), made["members"][0]["recordings"]);
    assert!(app.refusal(&words(&evaluate("--set dev --tune-on dev"))).contains("would flatter"));
    assert!(app.refusal(&words(&evaluate("--set test"))).contains("it has dev, eval"));
}

#[tokio::test]
async fn pairs_that_align_flags_are_left_out() {
    let app = TestApp::empty().await;
    let cue = |text: &str| format!("WEBVTT\n\n00:00.000 --> 00:09.000\n{text}\n");
    for (name, heard) in
        [("same", "the ferry crossed the river at dawn every day"), ("other", "prices rose sharply last quarter")]
    {
        app.write(&format!("typed/{name}.txt"), "The ferry crossed the river at dawn each day.");
        app.write(&format!("heard/{name}.vtt"), cue(heard));
    }
    app.run(&words("import typed --collection c"));
    app.run(&words("import heard --collection c --layer asr"));
    app.run(&words("align --collection c --layer reference --from asr"));
    let done = app.run_json(&words("evaluate --collection c"));
    assert_eq!((number(&done["overall"]["wer"]), &done["left_out"][0]["id"]), (1.0 / 9.0, &json!("other")));
    assert_eq!(app.run_json(&words("evaluate --collection c --include-flagged"))["overall"]["recordings"], 2);
}

#[tokio::test]
#[ignore = "needs the real data"]
async fn earnings_calls_score_as_with_whispers_normaliser() {
    let app = TestApp::empty().await;
    for layer in ["reference", "rev-kaldi", "kaldi-librispeech"] {
        app.run(&["import", &real_data(&format!("earnings21/{layer}")), "--collection", "calls", "--layer", layer]);
    }
    let done = app.run_json(&words("evaluate --collection calls"));
    for (layer, whisper) in [(&done, 0.144), (&done["other_layers"][0], 0.521)] {
        assert!((number(&layer["overall"]["wer"]) - whisper).abs() < 0.01, "{}", layer["overall"]);
    }
}

#[tokio::test]
#[ignore = "needs the real data"]
async fn borrowed_times_give_the_figures_of_true_ones() {
    let app = TestApp::empty().await;
    for (path, layer) in [("ref.ctm", "timed"), ("ref.stm", "rough"), ("onebest.ctm", "best"), ("audio", "timed")] {
        app.run(&["import", &real_data(&format!("librispeech/{path}")), "--collection", "books", "--layer", layer]);
    }
    let terms = real_data("librispeech/kwlist.xml");
    let [timed, rough] = ["timed", "rough"].map(|reference| {
        app.run_json(&[
            "evaluate",
            "--collection",
            "books",
            "--layer",
            "best",
            "--reference",
            reference,
            "--keywords",
            &terms,
        ])
    });
    assert_eq!([&timed["recordings"][0]["clock"], &rough["recordings"][0]["clock"]], ["own", "borrowed"]);
    // KWSEval counts these in the same reference.
    assert_eq!([&timed["overall"]["terms"], &timed["overall"]["targets"]], [866, 1052]);
    for figure in ["atwv", "mtwv", "map"] {
        assert!((number(&timed["overall"][figure]) - number(&rough["overall"][figure])).abs() < 0.005);
    }
}
