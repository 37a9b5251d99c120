//! The embedded demo: a collection and a study, both called `demo`.

use crate::simulate::{self, Crowd};
use anyhow::{Context, Result, ensure};
use model::{CollectionId, LayerName};
use rust_embed::Embed;
use serde::Deserialize;
use service::{
    Role, Service, Viewer,
    access::{AccessChange, Showing},
    collections::LayerKind,
    import::ImportRequest,
    studies::Opening,
};
use std::{fs, path::Path};

pub const ID: &str = "demo";
const RESEARCHER: &str = "demo researcher";

#[derive(Embed)]
#[folder = "../assets/demo"]
struct Files;

#[derive(Deserialize)]
struct Collection {
    title: String,
    description: String,
    layers: Vec<Layer>,
}

#[derive(Deserialize)]
struct Layer {
    name: LayerName,
    kind: LayerKind,
}

fn unpack(folder: &Path) -> Result<()> {
    for name in Files::iter() {
        let path = folder.join(&*name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, Files::get(&name).context("an embedded file is missing")?.data)?;
    }
    Ok(())
}

/// Imports and publishes the collection, and opens the study. Doing it again changes nothing.
/// Returns a session of the study's researcher.
pub async fn install(service: &Service) -> Result<String> {
    let (viewer, id) = (Viewer::command_line(), ID.parse::<CollectionId>()?);
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    unpack(folder).context("the demo could not be unpacked")?;
    let Collection { title, description, layers } =
        toml::from_str(&fs::read_to_string(folder.join("collection.toml"))?)?;

    // The demo is published, so it must never take over someone's own collection.
    let known = service.collections(&viewer).await?.into_iter().find(|collection| collection.id == id);
    ensure!(
        known.as_ref().is_none_or(|known| known.title == title),
        "this data folder has a collection of its own called \"{ID}\"; give the demo another folder with --data"
    );
    let session = service.grant_session(&viewer, RESEARCHER, Role::Researcher).await?;
    if service.study(&viewer, &ID.parse()?).await.is_ok_and(|study| study.design.collection == id) {
        return Ok(session);
    }

    service.describe_collection(&viewer, &id, Some(&title), Some(&description)).await?;
    for (i, Layer { name, kind }) in layers.into_iter().enumerate() {
        let mut paths = vec![folder.join("layers").join(name.as_str())];
        paths.extend((i == 0).then(|| folder.join("media")));
        let metadata = (i == 0).then(|| folder.join("metadata.csv"));
        let request =
            ImportRequest { layer: Some(name), kind: Some(kind), metadata, ..ImportRequest::new(id.clone(), paths) };
        let report = service.import(&viewer, request).await?;
        ensure!(report.errors.is_empty(), "the demo could not be imported: {:?}", report.errors);
    }
    let fields = service.collection(&viewer, &id).await?.fields.into_iter().map(|field| field.name).collect();
    service.publish(&viewer, &id, &Showing { worker_fields: Some(fields), ..Showing::default() }).await?;
    service.change_access(&viewer, &id, None, AccessChange { cleared: Some(true), ..AccessChange::default() }).await?;
    service
        .open_study(
            &viewer,
            &fs::read_to_string(folder.join("study.toml"))?,
            &Opening { rehearsal: false, owner: Some(RESEARCHER.into()) },
        )
        .await?;
    Ok(session)
}

/// Has simulated workers take the study, unless some already have.
pub async fn rehearse(service: Service, hits: u32) {
    let rehearse = async {
        let id = ID.parse()?;
        if !service.is_rehearsed(&Viewer::command_line(), &id).await? {
            simulate::run(&service, &id, &Crowd { hits: Some(hits), at_once: 8, ..Crowd::default() }, None).await?;
        }
        anyhow::Ok(())
    };
    if let Err(error) = rehearse.await {
        tracing::error!("the simulated workers stopped: {error:#}");
    }
}
