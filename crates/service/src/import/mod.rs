//! Takes a folder of transcripts, media and sheets into a collection.
//!
//! Files are read and media copied on blocking threads, a few recordings ahead of the writer. Each
//! recording is stored in one transaction, so an interruption leaves only whole ones. A dry run
//! takes the same steps, copies nothing, and rolls each transaction back.

mod held;
mod indexing;
mod media;
mod prepare;
mod store;
mod uploads;

pub use formats::{
    DateOrder, Encoding, LatticeOptions, NodeTime, Problem, ReadOptions,
    plan::{PlanOptions, SheetUse},
};
pub(crate) use held::are_notes;
pub(crate) use media::{is_media_name, write_media};
pub use uploads::{UPLOAD_BYTES, UPLOAD_FILES, Upload};

use crate::{Result, Role, Service, Viewer, archive::Archive, blocking, collections::LayerKind};
use formats::plan::{Known, Plan};
use indexing::Indexer;
use model::{CollectionId, LayerName, RecordingId};
use prepare::Prepared;
use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

const DEFAULT_LAYER: &str = "reference";
/// A transaction takes no more recordings after this many, or this many words, or this long, so
/// that workers' events never wait long for the writer.
const BATCH_RECORDINGS: usize = 100;
const BATCH_WORDS: usize = 200_000;
const BATCH_TIME: Duration = Duration::from_secs(1);
const MOST_READERS: usize = 8;

/// Told how many recordings are done, and of how many.
pub type Progress = Arc<dyn Fn(usize, usize) + Send + Sync>;

#[derive(Clone)]
pub struct ImportRequest {
    pub collection: CollectionId,
    /// Files, and folders to any depth.
    pub paths: Vec<PathBuf>,
    /// `reference` if none is given.
    pub layer: Option<LayerName>,
    pub kind: Option<LayerKind>,
    /// If none is given, any sheets among the files are used.
    pub metadata: Option<PathBuf>,
    pub options: PlanOptions,
    pub dry_run: bool,
    /// Confirms superseding corrections and edits by staff, what lies under a seal, or a file of the same name from another folder.
    pub replace: bool,
    /// The files are temporary copies under this folder, and are known by their paths within it.
    pub staged_in: Option<PathBuf>,
    pub progress: Option<Progress>,
}

impl ImportRequest {
    pub fn new(collection: CollectionId, paths: Vec<PathBuf>) -> Self {
        let (layer, kind, metadata, options, dry_run, replace, staged_in, progress) = Default::default();
        Self { collection, paths, layer, kind, metadata, options, dry_run, replace, staged_in, progress }
    }

    fn layer(&self) -> LayerName {
        self.layer.clone().unwrap_or_else(|| DEFAULT_LAYER.parse().expect("a valid name"))
    }

    /// What is remembered of where a file came from.
    fn origin(&self, file: &Path) -> String {
        let staged = self.staged_in.as_ref().and_then(|root| file.strip_prefix(root).ok());
        // Only the folder is resolved, since the file may be a link into a store of content.
        let folder = || file.parent().map(|it| Path::new(".").join(it))?.canonicalize().ok();
        let whole = || folder().unwrap_or_default().join(file.file_name().unwrap_or_default());
        staged.map_or_else(whole, Path::to_owned).to_string_lossy().into_owned()
    }
}

#[derive(Debug, Clone, serde::Serialize)]
pub struct ImportReport {
    pub collection: CollectionId,
    pub layer: LayerName,
    pub dry_run: bool,
    pub sheets: Vec<SheetUse>,
    pub recordings: Vec<Imported>,
    /// What was refused. Everything else went in.
    pub errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
}

#[derive(Debug, Clone, serde::Serialize)]
pub struct Imported {
    pub id: RecordingId,
    pub outcome: Outcome,
    /// Of the transcript that this import had for it, if any.
    pub format: Option<&'static str>,
    pub words: usize,
    pub timed: bool,
    /// How many media files or addresses it now has.
    pub parts: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Added,
    Updated,
    Unchanged,
}

impl ImportReport {
    pub fn count(&self, outcome: Outcome) -> usize {
        self.recordings.iter().filter(|it| it.outcome == outcome).count()
    }

    pub fn words(&self) -> usize {
        self.recordings.iter().map(|it| it.words).sum()
    }
}

impl Service {
    /// A bad file is reported in `errors`, and the good ones still go in. A collection's export is recognised.
    pub async fn import(&self, viewer: &Viewer, request: ImportRequest) -> Result<ImportReport> {
        let staff = viewer.require(Role::Librarian)?;
        // Only imports and erasures change what `held` reads, so it stays true while the lock is held.
        let _lock = self.folder.lock("import").await?;
        let mut held = self.held(&request.collection).await?;
        let (collection, layer, dry_run) = (request.collection.clone(), request.layer(), request.dry_run);
        let (sheets, recordings, errors, warnings) = Default::default();
        let mut report = ImportReport { collection, layer, dry_run, sheets, recordings, errors, warnings };
        let erased = if request.replace { Default::default() } else { self.erased(&request.collection).await? };
        if let Some(archive) = Archive::find(&request.paths)? {
            self.import_archive(staff, archive, &request, [held.into_keys().collect(), erased], &mut report).await?;
            return self.finish_import(report).await;
        }
        let mut known = Known::default();
        held.iter().for_each(|(id, it)| known.add(id, &it.notes.names));
        let request = Arc::new(request);
        let (asked, own_folder) = (request.clone(), self.folder.root().to_owned());
        let Plan { mut bundles, sheets, errors, warnings, .. } =
            blocking(move || Ok(Plan::new(&asked.paths, asked.metadata.as_ref(), &own_folder, &known, &asked.options)))
                .await?;
        (report.sheets, report.errors, report.warnings) = (sheets, errors, warnings);
        let gone = bundles.extract_if(.., |bundle| erased.contains(&bundle.id));
        report.errors.extend(gone.map(|bundle| formats::Cause::Erased(bundle.id.clone()).of(bundle.path())));

        let (total, indexer) = (bundles.len(), Indexer::start(self));
        let readers = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_READERS);
        let mut tasks = bundles.into_iter().map(|bundle| {
            let (request, folder, held) = (request.clone(), self.folder.media(), held.remove(&bundle.id));
            tokio::task::spawn_blocking(move || prepare::recording(bundle, held, &request, &folder))
        });
        let mut reading: VecDeque<_> = tasks.by_ref().take(2 * readers).collect();
        let (mut batch, mut since, mut done) = (Vec::<Prepared>::new(), Instant::now(), 0);
        while let Some(task) = reading.pop_front() {
            match task.await?? {
                Ok(prepared) => batch.push(prepared),
                Err(problems) => report.errors.extend(problems),
            }
            reading.extend(tasks.next());
            let full =
                batch.len() >= BATCH_RECORDINGS || batch.iter().map(Prepared::words).sum::<usize>() >= BATCH_WORDS;
            if !batch.is_empty() && (full || reading.is_empty() || since.elapsed() >= BATCH_TIME) {
                indexer.add(self.store_batch(std::mem::take(&mut batch), (staff, &request), &mut report).await?).await;
                since = Instant::now();
            }
            done += 1;
            request.progress.iter().for_each(|tell| tell(done, total));
        }
        indexer.finish(self).await?;
        self.finish_import(report).await
    }

    async fn finish_import(&self, report: ImportReport) -> Result<ImportReport> {
        if !report.dry_run {
            self.remove_unused_media().await?;
            self.index_pending().await?;
        }
        Ok(report)
    }
}
