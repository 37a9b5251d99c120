//! A word and a tone are planted in a passage, which is then sealed, and both are looked for through every route.

use super::{
    LAYERS, RATE, SECRET, TONE, contents, librarian,
    routes::{ROUTES, Walk},
    seal,
};
use crate::test_app::TestApp;
use serde_json::json;
use std::{collections::BTreeSet, process::Command};

/// None of these holds the word, so a page cannot merely be repeating it.
const ASKED: [&str; 9] = [
    "q=zorb",
    "q=zorb*",
    "q=~zorblat",
    "q=uncle&hits=50",
    "q=ferry&from=0:00&to=1:20",
    "metadata=zorb*&words=0-99",
    "verb=ListRecords&metadataPrefix=oai_dc",
    "terms=study&study=s&q=chapel&confidence=0.01",
    "pilot=&ids=1",
];

/// The routes through which any but a librarian gets the word.
async fn leaks(walk: &Walk) -> BTreeSet<&'static str> {
    let mut leaks = BTreeSet::new();
    let mut look = |route, text: String| _ = text.to_lowercase().contains(SECRET).then(|| leaks.insert(route));
    // The design is the researcher's own writing, and only they are shown it whole.
    let is_own = |route: &str| route.contains("/design");
    for viewer in ["visitor", "grader", "researcher"] {
        let app = walk.as_viewer(viewer).await;
        for &(_, route, _) in ROUTES.iter().filter(|(methods, route, _)| methods.contains("GET") && !is_own(route)) {
            let address = walk.address(route, true).await;
            if !app.get(&format!("{address}?layer=machinelayer")).await.status.is_success() {
                continue;
            }
            let reads_layers = ["/collections", "/api/v1/s", "/api/v1/c", "/api/v1/f", "/embed"]
                .iter()
                .any(|it| route.starts_with(it));
            let layers = LAYERS
                .map(|layer| format!("&layer={layer}"))
                .into_iter()
                .filter(|_| reads_layers)
                .chain([String::new()]);
            for layer in layers.filter(|_| !route.contains("/media/")) {
                for asked in ASKED {
                    look(route, contents(&app.get(&format!("{address}?{asked}{layer}")).await));
                }
                for format in ["json", "srt", "txt", "ctm"].into_iter().filter(|_| route.ends_with("{format}")) {
                    look(route, app.get(&format!("{}?{layer}", address.replace("vtt", format))).await.text());
                }
            }
        }
    }
    for asked in [json!({ "q": "zorb*" }), json!({ "q": "uncle" }), json!({ "q": "zorblat" }), json!({ "q": "ferry" })]
    {
        look("a worker's search", walk.worker.ask("search", asked).await.ok().text());
    }
    look("a worker's reading", walk.worker.ask("open", json!({ "recording": "one" })).await.ok().text());
    let export = librarian(&walk.app).await.post_form("/manage/c/export", &[("sealed", "leave-out")]).await;
    look("the collection's export", contents(&export.ok()));
    look("keywords", walk.app.run(&["keywords", "--collection", "c", "--reference", "goldlayer", "--count", "500"]));
    look(
        "the study's keywords",
        walk.app.run(&["keywords", "--collection", "c", "--reference", "goldlayer", "--study", "s"]),
    );
    leaks
}

async fn counts(app: &TestApp) -> Vec<u64> {
    let mut counts = Vec::new();
    for asked in
        LAYERS.map(|layer| format!("q={SECRET}&layer={layer}")).into_iter().chain([format!("metadata={SECRET}")])
    {
        counts
            .push(app.get(&format!("/api/v1/search?{asked}")).await.ok().json()["total_recordings"].as_u64().unwrap());
    }
    counts
}

#[tokio::test]
async fn a_sealed_word_comes_through_no_route() {
    let walk = Walk::new().await;
    walk.app.run(&["publish", "c"]);
    let before = leaks(&walk).await;
    for sought in [
        "/cite",
        "{format}",
        "/embed",
        "/shared",
        "manifest",
        "completions",
        "/evaluation/",
        "/hits/",
        "export.zip",
        "/grading",
        "/review",
        "worker's search",
        "worker's reading",
        "/complete",
        "collection's export",
        "study's keywords",
    ] {
        assert!(
            before.iter().any(|route| route.contains(sought)),
            "even unsealed, the word is not found through {sought}: {before:#?}"
        );
    }
    assert_eq!(counts(&walk.app).await, [1; 5]);

    seal(&walk.app);
    assert_eq!(leaks(&walk).await, BTreeSet::new());
    assert_eq!(counts(&walk.app).await, [0; 5]);
    assert_eq!(counts(&librarian(&walk.app).await).await, [1; 5]);
    let page = walk.app.get(super::PAGE).await.ok().text();
    assert!(
        ["cracked", "ferry", "Beekeeping", "Ferries", "A passage is sealed here"].iter().all(|it| page.contains(it)),
        "{page}"
    );

    walk.app.run(&["seal", "one", "--collection", "c", "--lift", "1"]);
    assert_eq!(leaks(&walk).await, before);
}

/// How long it lasts, and how loud a pitch is in each 50 ms of it.
fn hear(app: &TestApp, bytes: &[u8], pitch: f32) -> (f32, Vec<f32>) {
    app.write("heard", bytes);
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-v", "error", "-i"]).arg(app.path("heard")).args([
        "-ac",
        "1",
        "-ar",
        &RATE.to_string(),
        "-f",
        "f32le",
        "-",
    ]);
    let samples: Vec<f32> =
        ffmpeg.output().unwrap().stdout.as_chunks().0.iter().map(|&it| f32::from_le_bytes(it)).collect();
    let level = |chunk: &[f32]| {
        let along = |wave: fn(f32) -> f32| -> f32 {
            chunk
                .iter()
                .zip(0..)
                .map(|(sample, at)| sample * wave(std::f32::consts::TAU * pitch * at as f32 / RATE as f32))
                .sum()
        };
        2.0 * along(f32::sin).hypot(along(f32::cos)) / chunk.len() as f32
    };
    (samples.len() as f32 / RATE as f32, samples.chunks_exact(RATE as usize / 20).map(level).collect())
}

fn loudest(levels: &[f32]) -> f32 {
    levels.iter().copied().fold(0.0, f32::max)
}

#[tokio::test]
#[ignore = "needs ffmpeg"]
async fn a_sealed_tone_comes_through_no_route_and_the_master_is_kept() {
    let walk = Walk::new().await;
    walk.app.run(&["publish", "c"]);
    for sealed in [false, true] {
        sealed.then(|| seal(&walk.app));
        for &(_, route, _) in ROUTES.iter().filter(|(_, route, _)| route.contains("/media/")) {
            for viewer in ["visitor", "researcher"] {
                let bytes = walk.as_viewer(viewer).await.get(&walk.address(route, true).await).await.ok().body;
                let ((seconds, tone), (_, hum)) = (hear(&walk.app, &bytes, TONE), hear(&walk.app, &bytes, 200.0));
                assert!(
                    if sealed { loudest(&tone) < 0.005 } else { loudest(&tone) > 0.25 },
                    "{route}: {}",
                    loudest(&tone)
                );
                assert!((seconds - 80.0).abs() < 0.06, "{route}: {seconds}");
                assert!(
                    [59.8, 65.15].iter().all(|time| hum[(time * 20.0) as usize] > 0.25),
                    "{route} is silent for too long"
                );
            }
        }
    }
    let librarian = librarian(&walk.app).await;
    assert_eq!(librarian.get("/collections/c/media/one/1").await.ok().body, super::audio(80));
    let export = librarian.post_form("/manage/c/export", &[("sealed", "leave-out")]).await.ok();
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(export.body)).unwrap();
    zip.extract(walk.app.path("unpacked")).unwrap();
    let media: Vec<_> = walk
        .app
        .path("unpacked/media")
        .read_dir()
        .unwrap()
        .map(|it| std::fs::read(it.unwrap().path()).unwrap())
        .collect();
    assert!(media.len() == 1 && loudest(&hear(&walk.app, &media[0], TONE).1) < 0.005);
}

#[tokio::test]
#[ignore = "needs ffmpeg"]
async fn a_seal_in_the_second_part_of_a_video_blacks_out_the_picture_too() {
    let app = TestApp::empty().await;
    app.write("tone.wav", super::audio(70));
    app.write("in/v.vtt", "WEBVTT\n\n00:00.000 --> 00:05.000\nhello\n");
    for (name, seconds) in [("in/v_part1.mp4", "10"), ("in/v_part2.mp4", "70")] {
        let arguments =
            "-v error -f lavfi -i color=white:32x32:r=5 -i tone.wav -metadata title=zorblatt -pix_fmt yuv420p -t";
        assert!(
            Command::new("ffmpeg")
                .current_dir(app.path(""))
                .args(arguments.split(' '))
                .args([seconds, name])
                .status()
                .unwrap()
                .success()
        );
    }
    app.run(&["import", "in", "--collection", "c"]);
    app.run(&["publish", "c"]);
    let first = app.get("/collections/c/media/v/1").await.ok().body;
    app.run(&["seal", "v", "--collection", "c", "--from", "1:10", "--to", "1:15"]);
    assert_eq!(app.get("/collections/c/media/v/1").await.ok().body, first);
    let second = app.get("/collections/c/media/v/2").await.ok();
    assert!(!second.text().contains(SECRET) && loudest(&hear(&app, &second.body, TONE).1) < 0.005);
    let frames = Command::new("ffmpeg")
        .current_dir(app.path(""))
        .args("-v error -i heard -s 1x1 -pix_fmt gray -f rawvideo -".split(' '))
        .output();
    let black: Vec<_> =
        frames.unwrap().stdout.iter().zip(0..).filter(|(level, _)| **level < 30).map(|(_, frame)| frame).collect();
    assert_eq!(black, (300..=325).collect::<Vec<_>>());
}
