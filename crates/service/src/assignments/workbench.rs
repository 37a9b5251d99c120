//! Searching, reading and listening within a condition. Each result is logged before it is given.

use super::{Assignment, log::Event};
use crate::{Error, Result, Service, Viewer, media::MediaFile};
use model::{
    RecordingId,
    assignment::{Logged, Open, Page},
    links,
    reading::Reading,
    search::{Results, Search},
};
use serde_json::json;
use uuid::Uuid;

impl Service {
    /// The HIT, if it is running and `position` is the question on show.
    async fn working(&self, viewer: &Viewer, position: u32) -> Result<Assignment> {
        let assignment = self.assignment(viewer).await?;
        assignment.require_running()?;
        if position != assignment.row.reached {
            return Err(Error::Conflict("this HIT is at another question now; reload the page".into()));
        }
        Ok(assignment)
    }

    pub async fn hit_search(&self, viewer: &Viewer, logged: Logged<Search>) -> Result<Results> {
        let assignment = self.working(viewer, logged.position).await?;
        let condition = assignment.condition()?;
        let (tools, search) = (condition.tools(), Search { offset: 0, ..logged.request });
        if search.uses_keywords() && !tools.keyword_search {
            return Err(Error::Forbidden("searching what is said is not part of this HIT".into()));
        }
        // With no keywords a search lists the catalogue, which is a use of the metadata.
        if (search.uses_metadata() || !search.uses_keywords()) && !tools.metadata_search {
            return Err(Error::Forbidden("searching the catalogue is not part of this HIT".into()));
        }
        let search = Search { confidence: search.confidence.filter(|_| condition.aids().confidence_control), ..search };
        let kind = match (search.uses_keywords(), search.uses_metadata()) {
            (true, false) => "keyword",
            (true, true) => "both",
            (false, _) => "metadata",
        };
        let Search { q, metadata, filters, confidence, .. } = &search;
        let detail =
            json!({ "search": kind, "q": q, "metadata": metadata, "filters": filters, "confidence": confidence });
        self.show_results(
            &assignment,
            search,
            Event { id: logged.id, position: Some(logged.position), kind: "query", detail },
        )
        .await
    }

    /// A later page of a logged search. It does not count as a search.
    pub async fn hit_page(&self, viewer: &Viewer, logged: Logged<Page>) -> Result<Results> {
        let assignment = self.working(viewer, logged.position).await?;
        let search =
            Search { offset: logged.request.offset, ..self.logged_search(&assignment, logged.request.query).await? };
        let event =
            Event { id: logged.id, position: Some(logged.position), kind: "page", detail: json!(logged.request) };
        self.show_results(&assignment, search, event).await
    }

    async fn show_results(&self, assignment: &Assignment, search: Search, mut event: Event) -> Result<Results> {
        let (search, aids) =
            (Search { limit: None, hits: None, recording: None, ..search }, assignment.condition()?.aids());
        let results = self.search_scope(&*self.pinned_scope(assignment).await?, &search, aids, |_, _| None).await?;
        let shown = results.recordings.iter().enumerate().map(|(i, found)| {
            let hits = found.hits.iter().map(|hit| json!({ "word": hit.word, "start": hit.start, "end": hit.end }));
            json!({ "rank": search.offset + i + 1, "recording": found.id, "hit_count": found.hit_count, "hits": hits.collect::<Vec<_>>() })
        });
        event.detail["shown"] = shown.collect();
        event.detail["total_hits"] = results.total_hits.into();
        event.detail["total_recordings"] = results.total_recordings.into();
        self.log(assignment, &[event]).await?;
        Ok(results)
    }

    async fn logged_search(&self, assignment: &Assignment, query: Uuid) -> Result<Search> {
        let detail: Option<sqlx::types::Json<Search>> =
            sqlx::query_scalar("SELECT detail FROM event WHERE assignment = ? AND id = ? AND kind = 'query'")
                .bind(assignment.row.key)
                .bind(query.to_string())
                .fetch_optional(self.database.read())
                .await?;
        Ok(detail.ok_or_else(|| Error::NotFound("this HIT has made no such search".into()))?.0)
    }

    pub async fn hit_open(&self, viewer: &Viewer, logged: Logged<Open>) -> Result<Reading> {
        let assignment = self.working(viewer, logged.position).await?;
        let search = match logged.request.query {
            Some(query) => self.logged_search(&assignment, query).await?,
            None => Search::default(),
        };
        let q = assignment.condition()?.tools().transcripts.then_some(&*search.q);
        let scope = self.pinned_scope(&assignment).await?;
        let options = index::Options { aids: assignment.condition()?.aids(), confidence: search.confidence };
        let reading =
            self.read_in_scope(&scope, &logged.request.recording, q, options, &links::hit(assignment.token)).await?;
        let event =
            Event { id: logged.id, position: Some(logged.position), kind: "open", detail: json!(logged.request) };
        self.log(&assignment, &[event]).await?;
        Ok(reading)
    }

    /// Not logged: a completion is no search.
    pub async fn hit_complete(&self, viewer: &Viewer, typed: &str) -> Result<Vec<String>> {
        let assignment = self.assignment(viewer).await?;
        assignment.require_running()?;
        let condition = assignment.condition()?;
        if !condition.tools().keyword_search {
            return Ok(Vec::new());
        }
        self.complete_in_scope(&*self.pinned_scope(&assignment).await?, typed, condition.aids()).await
    }

    pub async fn hit_media(&self, viewer: &Viewer, id: &RecordingId, part: u32) -> Result<MediaFile> {
        let assignment = self.assignment(viewer).await?;
        assignment.require_running()?;
        self.media_in_scope(&*self.pinned_scope(&assignment).await?, id, part).await
    }
}
