//! `import`, `convert` and `align`, as commands.

use crate::test_app::TestApp;
use model::{Millis, Segment, Transcript, reading::Reading};
use serde_json::{Value, json};
use service::{Viewer, collections::LayerKind};
use std::{fs, path::PathBuf, process::Stdio};

pub fn vtt(words: &str) -> String {
    format!("WEBVTT\n\n00:01.000 --> 00:03.000\n<v A>{words}\n")
}

/// Silence, at 8,000 samples a second.
pub fn wav(seconds: u32) -> Vec<u8> {
    let size = seconds * 8000;
    let header =
        [0x4646_4952, 36 + size, 0x4556_4157, 0x2074_6d66, 16, 0x1_0001, 8000, 8000, 0x8_0001, 0x6174_6164, size];
    header.into_iter().flat_map(u32::to_le_bytes).chain((0..size).map(|_| 128)).collect()
}

/// Silent frames of 24 ms, at 32 and 64 kbit/s by turns.
fn variable_bit_rate_mp3(pairs: usize) -> Vec<u8> {
    let frame = |rate: u8, length: usize| [vec![0xff, 0xfb, rate << 4 | 0b0100, 0xc0], vec![0; length - 4]].concat();
    [frame(1, 96), frame(5, 192)].concat().repeat(pairs)
}

fn import(app: &TestApp, arguments: &[&str]) -> Value {
    app.run_json(&[&["import", "--collection", "c"], arguments].concat())
}

fn refused(app: &TestApp, arguments: &[&str]) -> String {
    app.refusal(&[&["import", "--collection", "c"], arguments].concat())
}

fn outcomes(report: &Value) -> Vec<&str> {
    report["recordings"].as_array().unwrap().iter().map(|it| it["outcome"].as_str().unwrap()).collect()
}

fn hits(app: &TestApp, query: &str) -> Vec<Value> {
    let found = app.run_json(&["search", query, "--limit", "5000"]);
    found["recordings"].as_array().unwrap().iter().flat_map(|it| it["hits"].as_array().unwrap().clone()).collect()
}

async fn reading(app: &TestApp, id: &str) -> Reading {
    let (collection, id) = ("c".parse().unwrap(), id.parse().unwrap());
    app.service.read(&Viewer::command_line(), &collection, &id, None, &Default::default()).await.unwrap().reading
}

fn media_files(app: &TestApp) -> Vec<PathBuf> {
    fs::read_dir(app.path("data/media")).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[tokio::test]
async fn a_bad_file_is_named_with_its_line_and_the_good_ones_go_in() {
    let app = TestApp::empty().await;
    app.write("in/good.vtt", vtt("please\nnote how we lived"));
    app.write("in/bad.json", "{\"segments\": [\n{\"text\": \"broken");
    app.write("in/bad.wav", wav(1));
    assert!(refused(&app, &["in"]).contains("bad.json:2: is not valid JSON"));
    assert_eq!(hits(&app, "\"note how\"").len(), 1);
    assert_eq!(app.run_json(&["search", ""])["total_recordings"], 1);
    assert_eq!(media_files(&app), Vec::<PathBuf>::new());
}

#[tokio::test]
async fn a_dry_run_lists_everything_and_makes_nothing() {
    let app = TestApp::empty().await;
    app.write("in/a.vtt", vtt("mill"));
    app.write("in/a.wav", wav(4));
    app.write("in/sheet.csv", "File,Title\na.vtt,The mill\nmissing.vtt,Lost\n");
    let output = app.command(&["import", "in", "--collection", "c", "--dry-run"]).output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    for expected in
        ["by the column \"File\"", "add    a: WebVTT, 1 word, timed; 1 media part", "sheet.csv:3: the row for"]
    {
        assert!(said.contains(expected), "{said}");
    }
    assert!(app.service.collections(&Viewer::command_line()).await.unwrap().is_empty() && media_files(&app).is_empty());

    fs::remove_dir_all(app.path("data")).unwrap();
    assert_eq!(outcomes(&import(&app, &["in", "--dry-run"])), ["added"]);
    assert!(!app.path("data").exists());
}

#[tokio::test]
async fn importing_again_changes_nothing_and_a_changed_file_is_a_new_revision() {
    let app = TestApp::empty().await;
    app.write("in/a.vtt", vtt("mill"));
    app.write("in/a.wav", wav(4));
    app.write("in/sheet.csv", "id,Title,Address\na,The mill,Elm Street\n");
    assert_eq!(outcomes(&import(&app, &["in"])), ["added"]);
    assert_eq!(outcomes(&import(&app, &["in"])), ["unchanged"]);
    fs::rename(app.path("in"), app.path("moved")).unwrap();
    assert_eq!(outcomes(&import(&app, &["moved"])), ["unchanged"]);

    app.write("moved/a.vtt", vtt("dam"));
    app.write("moved/a.wav", wav(5));
    app.write("moved/sheet.csv", "id,Title,Address\na,The dam,\n");
    assert_eq!(outcomes(&import(&app, &["moved"])), ["updated"]);
    assert_eq!((hits(&app, "mill").len(), hits(&app, "dam").len(), media_files(&app).len()), (0, 1, 1));
    let now = reading(&app, "a").await;
    assert_eq!(
        (now.title.as_str(), now.duration, now.metadata.values("address")),
        ("The dam", Some(Millis(5000)), &[][..])
    );
}

#[tokio::test]
async fn a_correction_is_not_superseded_without_confirmation() {
    let app = TestApp::empty().await;
    app.write("a.vtt", vtt("Beauville"));
    import(&app, &["a.vtt", "--kind", "machine"]);
    let (viewer, collection, layer, id) =
        (Viewer::command_line(), "c".parse().unwrap(), "reference".parse().unwrap(), "a".parse().unwrap());
    let text = |words| Transcript::new(vec![Segment::from_text(words, None)]);
    let base = app.service.proof(&viewer, (&collection, &id), None).await.unwrap().revision;
    let edits = vec![service::correction::Edit { segment: 0, speaker: String::new(), text: "Bovill".into() }];
    let correction = service::correction::Correction { base, edits, renaming: None };
    app.service.correct(&viewer, (&collection, &id), &layer, &correction).await.unwrap();

    assert_eq!(outcomes(&import(&app, &["a.vtt"])), ["unchanged"]);
    app.write("a.vtt", vtt("Bowville"));
    assert!(refused(&app, &["a.vtt"]).contains("a.vtt: staff have corrected this transcript"));
    let by_program = text("Boville");
    let stored = app.service.store_transcript(&viewer, &collection, &layer, LayerKind::Machine, &id, &by_program).await;
    assert!(stored.unwrap_err().to_string().contains("staff have corrected"));
    assert_eq!(reading(&app, "a").await.paragraphs[0].text, "Bovill");

    import(&app, &["a.vtt", "--replace"]);
    assert_eq!(reading(&app, "a").await.paragraphs[0].text, "Bowville");
    app.write("a.vtt", vtt("Bovil"));
    assert_eq!(outcomes(&import(&app, &["a.vtt"])), ["updated"]);
}

#[tokio::test]
async fn a_file_of_the_same_name_from_another_folder_needs_confirmation() {
    let app = TestApp::empty().await;
    for (folder, words, seconds) in [("1975", "mill", 4), ("1976", "dam", 5)] {
        app.write(&format!("{folder}/a.vtt"), vtt(words));
        app.write(&format!("{folder}/a.wav"), wav(seconds));
    }
    import(&app, &["1975"]);
    for path in ["1976/a.vtt", "1976/a.wav"] {
        assert!(refused(&app, &[path]).contains("from another folder"));
    }
    assert_eq!((hits(&app, "mill").len(), reading(&app, "a").await.duration), (1, Some(Millis(4000))));
    import(&app, &["1976", "--replace"]);
    assert_eq!((hits(&app, "dam").len(), reading(&app, "a").await.duration), (1, Some(Millis(5000))));
}

const TWO_TAPES: &str = "[00:00:10] A: one\n[00:08:00] A: two\n[00:00:02] A: three\n[00:05:00] A: harvest\n";

#[tokio::test]
async fn a_hit_on_the_second_tape_plays_the_second_part_whichever_came_first() {
    for order in [&[&["text", "audio"][..]][..], &[&["audio"], &["text"]], &[&["text"], &["audio"]]] {
        let app = TestApp::empty().await;
        app.write("text/a.txt", TWO_TAPES);
        app.write("audio/a_tape1.wav", wav(600));
        app.write("audio/a_tape2.wav", wav(400));
        order.iter().for_each(|paths| drop(import(&app, &[paths, &["--join-parts"][..]].concat())));
        let second = &reading(&app, "a").await.parts[1];
        assert_eq!(hits(&app, "harvest")[0]["start"], (second.offset + Millis(300_000)).seconds(), "{order:?}");
        assert!(second.url.ends_with("/a/2") && second.offset >= Millis(480_000));
        assert_eq!(outcomes(&import(&app, &["text", "audio"])), ["unchanged"]);
        assert!(refused(&app, &["audio/a_tape2.wav"]).contains("1 of the recording's 2 parts"));
    }
}

#[tokio::test]
async fn a_word_past_the_end_of_the_audio_is_a_warning_and_never_seeks_there() {
    let app = TestApp::empty().await;
    app.write("in/a.ctm", "a 1 5 1 early\na 1 70 1 late\n");
    app.write("in/a.wav", wav(60));
    assert!(import(&app, &["in"])["warnings"][0]["message"].as_str().unwrap().contains("the media ends at 1:00"));
    assert_eq!(hits(&app, "late")[0]["end"], 60.0);
}

#[tokio::test]
async fn a_transcript_alone_audio_alone_and_an_index_alone_are_each_a_record() {
    let app = TestApp::empty().await;
    app.write("in/typed.txt", "Q: Where was the mill?");
    app.write("in/heard.wav", wav(1));
    app.write("in/indexed.xml", "<ROOT><record><index><point><time>90</time><title>Threshing &lt;crews&gt;</title></point></index></record></ROOT>");
    assert_eq!(outcomes(&import(&app, &["in"])), ["added"; 3]);
    assert_eq!(hits(&app, "mill")[0]["start"], Value::Null);
    app.run(&["publish", "c"]);
    for id in ["typed", "heard"] {
        app.get(&format!("/collections/c/recordings/{id}")).await.ok();
    }
    let page = app.get("/collections/c/recordings/indexed").await.ok().text();
    assert!(page.contains("Threshing &lt;crews&gt;") && page.contains("indexed?t=90"), "{page}");
    assert_eq!(app.get("/api/v1/search?metadata=threshing").await.json()["recordings"][0]["id"], "indexed");
}

#[tokio::test]
async fn a_later_file_finds_the_recording_that_a_sheet_named_and_the_sheet_outranks_it() {
    let app = TestApp::empty().await;
    app.write("in/oh17.vtt", vtt("mill"));
    app.write("sheet.csv", "objectid,title,xml,url\noh17,From the sheet,Smith.xml,https://example.org/1.mp3\n");
    app.write(
        "Smith.xml",
        "<ROOT><record><title>Its own</title><rights>Open</rights><transcript>A: mill</transcript></record></ROOT>",
    );
    import(&app, &["in", "--metadata", "sheet.csv"]);
    assert_eq!(import(&app, &["Smith.xml", "--layer", "typed"])["recordings"][0]["id"], "oh17");
    let now = reading(&app, "oh17").await;
    assert_eq!((now.title.as_str(), now.metadata.values("rights")), ("From the sheet", &["Open".to_owned()][..]));
    assert_eq!(now.parts[0].url, "https://example.org/1.mp3");
}

#[tokio::test]
async fn a_layers_kind_comes_from_the_format_or_the_user() {
    let app = TestApp::empty().await;
    app.write("a.vtt", vtt("mill"));
    app.write("a.json", r#"{"segments": [{"start": 0, "end": 1, "text": "mill"}]}"#);
    import(&app, &["a.vtt"]);
    import(&app, &["a.json", "--layer", "asr"]);
    import(&app, &["a.vtt", "--layer", "typed", "--kind", "human"]);
    let layers = app.service.collections(&Viewer::command_line()).await.unwrap().remove(0).layers;
    let mut kinds: Vec<_> = layers.iter().map(|layer| format!("{} {}", layer.name, layer.kind)).collect();
    kinds.sort();
    assert_eq!(kinds, ["asr machine", "reference unstated", "typed human"]);
}

#[tokio::test]
async fn an_interrupted_import_leaves_whole_recordings_and_can_be_run_again() {
    const COUNT: usize = 220;
    let app = TestApp::empty().await;
    for n in 0..COUNT {
        app.write(&format!("in/{n}.vtt"), vtt(&format!("mill w{n}")));
        app.write(&format!("in/{n}.wav"), wav(4));
    }
    let mut running = app.command(&["import", "in", "--collection", "c"]).stdout(Stdio::null()).spawn().unwrap();
    let stored =
        async || app.service.collections(&Viewer::command_line()).await.unwrap().first().map_or(0, |it| it.recordings);
    while stored().await == 0 {
        tokio::time::sleep(std::time::Duration::from_millis(2)).await;
    }
    running.kill().unwrap();
    running.wait().unwrap();

    let whole = stored().await as usize;
    let found = app.run_json(&["search", "mill", "--limit", "5000"]);
    assert_eq!(found["total_recordings"], whole);
    assert!(found["recordings"].as_array().unwrap().iter().all(|it| it["playable"] == true));
    let again = import(&app, &["in"]);
    assert_eq!(outcomes(&again).iter().filter(|&&it| it == "added").count(), COUNT - whole);
    assert_eq!(hits(&app, "mill").len(), COUNT);
    app.run(&["check"]);
}

#[tokio::test]
async fn without_ffmpeg_a_variable_bit_rate_mp3_is_imported_with_what_that_affects() {
    let app = TestApp::empty().await;
    app.write("a.mp3", variable_bit_rate_mp3(250));
    let output =
        app.command(&["import", "a.mp3", "--collection", "c"]).env("PATH", app.path("nothing")).output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() && said.contains("several seconds off; install ffmpeg"), "{said}");
    assert_eq!(reading(&app, "a").await.duration, Some(Millis(12_000)));
}

#[tokio::test]
#[ignore = "needs ffmpeg"]
async fn a_variable_bit_rate_mp3_gets_an_access_copy_and_its_master_is_untouched() {
    let app = TestApp::empty().await;
    let master = variable_bit_rate_mp3(250);
    app.write("-a: b.mp3", &master);
    assert!(
        app.command(&["import", ".", "--collection", "c"])
            .env("PATH", app.path("nothing"))
            .output()
            .unwrap()
            .status
            .success()
    );
    assert_eq!(outcomes(&import(&app, &["."])), ["updated"]);
    let [copy] = &media_files(&app)[..] else { panic!("{:?}", media_files(&app)) };
    let probe = formats::media::probe(copy).unwrap();
    assert!(probe.trouble.is_none() && probe.duration.unwrap().0.abs_diff(12_000) < 100, "{probe:?}");
    assert_eq!(fs::read(app.path("-a: b.mp3")).unwrap(), master);
    assert_eq!(outcomes(&import(&app, &["."])), ["unchanged"]);
}

#[tokio::test]
#[ignore = "needs ffmpeg"]
async fn each_kind_of_media_is_measured_and_served_in_a_form_that_browsers_play() {
    let app = TestApp::empty().await;
    let kinds = [
        ("mp3", "audio/mpeg"),
        ("wav", "audio/wav"),
        ("flac", "audio/flac"),
        ("m4a", "audio/mp4"),
        ("ogg", "audio/ogg"),
        ("opus", "audio/ogg"),
        ("aiff", "audio/mpeg"),
        ("wma", "audio/mpeg"),
        ("mp4", "video/mp4"),
        ("webm", "video/webm"),
        ("avi", "video/mp4"),
    ];
    for (extension, served) in kinds {
        let picture = if served.starts_with("video") { "-f lavfi -i color=size=32x32:rate=5" } else { "" };
        let arguments = format!("-v error -f lavfi -i sine {picture} -t 3 as-{extension}.{extension}");
        assert!(
            std::process::Command::new("ffmpeg")
                .current_dir(app.path(""))
                .args(arguments.split_whitespace())
                .status()
                .unwrap()
                .success()
        );
    }
    import(&app, &["."]);
    app.run(&["publish", "c"]);
    for (extension, served) in kinds {
        let recording = reading(&app, &format!("as-{extension}")).await;
        assert!(recording.duration.unwrap().0.abs_diff(3000) < 250, "{extension}: {:?}", recording.duration);
        assert_eq!(app.get(&recording.parts[0].url).await.ok().header("content-type"), served, "{extension}");
    }
}

#[tokio::test]
async fn convert_writes_the_agreed_json_and_needs_no_data_folder() {
    let app = TestApp::empty().await;
    fs::remove_dir_all(app.path("data")).unwrap();
    app.write("a.txt", "Q: Where?");
    let words = json!([{"text": "Where?", "start": null, "end": null, "confidence": null}]);
    let segment = json!({"start": null, "end": null, "speaker": "Q", "channel": 0, "text": "Where?", "words": words});
    let written: Value = serde_json::from_str(&app.run(&["convert", "a.txt", "--to", "json"])).unwrap();
    assert_eq!(written, json!({"segments": [segment], "warnings": []}));
    assert!(app.refusal(&["convert", "a.txt", "--to", "srt"]).contains("a.txt: the transcript has no times"));
    assert!(!app.path("data").exists());
}

#[tokio::test]
async fn align_times_what_matches_flags_the_rest_and_survives_another_import() {
    let app = TestApp::empty().await;
    let heard = "we took the ferry across the river every morning before school".split(' ');
    let ctm = |id| heard.clone().enumerate().map(|(n, word)| format!("{id} 1 {n} 1 {word}\n")).collect::<String>();
    app.write("asr.ctm", ctm("same") + &ctm("other"));
    app.write("typed/same.txt", "A: We took the Ferry across the wide river every morning before school.");
    app.write("typed/other.txt", "A: Nobody remembers planting those walnut trees beside the chapel.");
    app.write("typed/alone.txt", "A: Unheard.");
    import(&app, &["typed"]);
    import(&app, &["asr.ctm", "--layer", "asr"]);
    let align = ["align", "--layer", "reference", "--from", "asr"];
    app.run(&[&align[..], &["--dry-run"]].concat());
    assert_eq!(hits(&app, "ferry")[0]["start"], Value::Null);

    let report = app.run_json(&align);
    assert_eq!([&report["recordings"][0]["verdict"], &report["recordings"][1]["verdict"]], ["mismatch", "aligned"]);
    assert_eq!(report["skipped"][0]["id"], "alone");
    assert_eq!(app.run_json(&align), report);
    assert_eq!(outcomes(&import(&app, &["typed"])), ["unchanged"; 3]);
    assert_eq!([&hits(&app, "ferry")[0]["start"], &hits(&app, "walnut")[0]["start"]], [&json!(3.0), &Value::Null]);
}

#[tokio::test]
#[ignore = "needs the real data"]
async fn latahs_two_layers_go_into_the_same_recordings_and_align() {
    let app = TestApp::empty().await;
    let latah = std::env::var("EARWITNESS_REAL_DATA").expect("EARWITNESS_REAL_DATA names the folder") + "/latah";
    let layer = |name: &str| {
        import(&app, &[&format!("{latah}/{name}"), "--layer", name, "--metadata", &format!("{latah}/lcoh.csv")])
    };
    assert_eq!(outcomes(&layer("asr")), ["added"; 160]);
    let typed = layer("ohms");
    assert_eq!((outcomes(&typed), &typed["sheets"][0]["key_column"]), (vec!["updated"; 160], &json!("transcript_xml")));
    assert_eq!(reading(&app, "adair_ione_1").await.metadata.values("birth_year").len(), 1);

    let report = app.run_json(&["align", "--layer", "ohms", "--from", "asr"]);
    let recordings = report["recordings"].as_array().unwrap();
    assert_eq!(recordings.len(), 125);
    let pairs = fs::read_to_string(format!("{latah}/pairs.tsv")).unwrap();
    for recording in recordings {
        let row = pairs.lines().find(|row| row.split('\t').next() == recording["id"].as_str()).unwrap();
        let wer: f64 = row.rsplit('\t').next().unwrap().parse().unwrap();
        let flagged = recording["verdict"] != "aligned";
        assert!(if flagged { wer > 0.25 } else { wer < 0.58 }, "{recording}: {wer}");
    }
}

#[tokio::test]
async fn a_large_import_is_indexed_as_it_goes_and_a_removed_transcript_can_be_imported_again() {
    let app = TestApp::empty().await;
    for n in 0..5 {
        app.write(&format!("in/{n}.txt"), format!("{}only{n}", "a b c d.\n".repeat(30_000)));
    }
    import(&app, &["in"]);
    assert_eq!(fs::read_dir(app.path("data/index")).unwrap().count(), 1);
    for n in 0..5 {
        assert_eq!(app.run_json(&["search", &format!("only{n}")])["recordings"][0]["id"], n.to_string());
    }
    let (collection, id, layer) = ("c".parse().unwrap(), "3".parse().unwrap(), "reference".parse().unwrap());
    app.service.remove_transcript(&Viewer::command_line(), &collection, &id, &layer).await.unwrap();
    assert_eq!(outcomes(&import(&app, &["in/3.txt"])), ["updated"]);
    assert_eq!(hits(&app, "only3").len(), 1);
}
