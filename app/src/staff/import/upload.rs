//! Choosing a folder, and receiving it.

use super::choices::Choices;
use crate::{
    Site, Visit, explain,
    page::{Answer, Page},
};
use axum::{
    Json,
    extract::{Multipart, State, multipart::MultipartError},
    http::{HeaderMap, header},
    response::{IntoResponse, Redirect, Response},
};
use leptos::prelude::*;
use model::{links, search::counted};
use service::{
    Error, Role,
    import::{UPLOAD_BYTES, UPLOAD_FILES},
};
use std::collections::HashMap;

/// The fields that are passed on to the preview, and the most that each may hold.
const PASSED_ON: [&str; 3] = ["collection", "layer", "kind"];
const FIELD_BYTES: usize = 1024;

pub async fn form(State(site): State<Site>, Visit { service, viewer }: Visit) -> Answer {
    viewer.require(Role::Librarian)?;
    let collections = service.collections(&viewer).await?;
    let limit = format!("Up to {} GB in {} at a time.", UPLOAD_BYTES >> 30, counted(UPLOAD_FILES as u64, "file"));
    Ok(Page::new("Import", || {
        view! {
            <div class="narrow import">
                <h1>"Import"</h1>
                <p class="lead">
                    "Send the folder you already have: transcripts, audio or video, and a sheet that describes them. "
                    "You will see what would happen before anything changes."
                </p>
                <form class="stack" id="upload" method="post" action="/import" enctype="multipart/form-data" data-bytes=UPLOAD_BYTES data-files=UPLOAD_FILES>
                    {Choices::default().fields(&collections)}
                    <div class="drop">
                        <p class="drop-hint" role="status" hidden>"Drop a folder here"</p>
                        <div class="fields">
                            <label><span>"Choose a folder"</span>{leptos::html::input().r#type("file").name("files").attr("webkitdirectory", true)}</label>
                            <label><span>"Or choose files"</span><input type="file" name="files" multiple /></label>
                        </div>
                        <p class="facts limit">{limit}</p>
                    </div>
                    <p class="problem" role="alert" hidden></p>
                    <div class="actions">
                        <button class="primary">"Upload and preview"</button>
                        <progress aria-label="Upload" hidden></progress>
                    </div>
                </form>
                <h2>"What it reads"</h2>
                <dl class="record">
                    <div><dt>"Transcripts"</dt><dd>"Word, plain text, WebVTT, SRT, OHMS XML, Oral History as Data, Whisper, AWS Transcribe, ELAN, Praat, CTM, STM and RTTM"</dd></div>
                    <div><dt>"Media"</dt><dd>"MP3, WAV, FLAC, M4A, Ogg, MP4 and WebM, named like their transcripts or in the sheet"</dd></div>
                    <div><dt>"Metadata"</dt><dd>"A CSV, TSV or Excel sheet with any columns, one of which names the files"</dd></div>
                    <div><dt>"Collections"</dt><dd>"A zip file exported from Earwitness, by itself"</dd></div>
                </dl>
                <script type="module" src=format!("{}/upload.js", site.assets)></script>
            </div>
        }
    }))
}

fn broken(error: MultipartError) -> Error {
    Error::Invalid(format!("the upload broke off ({error}); send it again"))
}

/// A form is sent on to the preview. The page's script is told its address, or what went wrong.
pub async fn receive(visit: Visit, headers: HeaderMap, form: Multipart) -> Answer<Response> {
    let by_script = headers.get(header::ACCEPT).is_some_and(|accepted| accepted == "application/json");
    Ok(match (store(visit, &headers, form).await, by_script) {
        (stored, false) => Redirect::to(&stored?).into_response(),
        (Ok(preview), true) => Json(HashMap::from([("preview", preview)])).into_response(),
        (Err(error), true) => {
            let (status, message) = explain(&error);
            (status, Json(HashMap::from([("error", model::sentence(&message))]))).into_response()
        }
    })
}

/// Returns the address of the preview.
async fn store(Visit { service, viewer }: Visit, headers: &HeaderMap, mut form: Multipart) -> Result<String, Error> {
    let declared = headers.get(header::CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse().ok());
    let mut upload = service.begin_upload(&viewer, declared).await?;
    let mut values = PASSED_ON.map(|_| Vec::new());
    while let Some(mut field) = form.next_field().await.map_err(broken)? {
        let passed_on = PASSED_ON.iter().position(|&name| field.name() == Some(name));
        // A chooser that was not used sends a part with no name.
        let file = field.file_name().filter(|name| !name.is_empty()).map(str::to_owned);
        if let Some(name) = &file {
            upload.begin_file(name).await?;
        }
        while let Some(chunk) = field.chunk().await.map_err(broken)? {
            match passed_on {
                _ if file.is_some() => upload.write(&chunk).await?,
                Some(at) if values[at].len() + chunk.len() <= FIELD_BYTES => values[at].extend(chunk),
                _ if chunk.is_empty() => {}
                _ => return Err(Error::Invalid("a field of the form is unknown or too long".into())),
            }
        }
    }
    let values = values.each_ref().map(|value| String::from_utf8_lossy(value));
    let parameters = PASSED_ON.into_iter().zip(values.iter().map(AsRef::as_ref));
    Ok(links::with(format!("/import/{}", upload.finish().await?), parameters))
}
