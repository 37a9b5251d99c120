//! Searching, with its facets and completions, and the OpenAPI document that describes them.

use super::Answer;
use app::Visit;
use axum::{
    Json,
    extract::{Query, rejection::QueryRejection},
};
use model::{
    InvalidName,
    assignment::Failure,
    search::{Facet, Results, Search},
};
use service::{Error, search::Target};
use std::str::FromStr;
use utoipa::{
    IntoParams, OpenApi,
    openapi::{
        ArrayBuilder, ObjectBuilder, Required, Schema, Type,
        path::{Parameter, ParameterBuilder, ParameterIn},
    },
};

type Parameters = Result<Query<Vec<(String, String)>>, QueryRejection>;

fn named<T: FromStr<Err = InvalidName>>(parameters: &[(String, String)], name: &str) -> Result<Option<T>, Error> {
    let given = parameters.iter().find(|(key, value)| key == name && !value.trim().is_empty());
    Ok(given.map(|(_, value)| value.parse()).transpose()?)
}

fn request(parameters: &[(String, String)]) -> Result<(Target, Search), Error> {
    let target = Target { collection: named(parameters, "collection")?, layer: named(parameters, "layer")? };
    Ok((target, Search::from_parameters(parameters)?))
}

/// Search what is said, and the metadata
#[utoipa::path(get, path = "/api/v1/search", params(Taking<11>), responses(
    (status = 200, description = "A page of the recordings found, best first", body = Results),
    (status = "4XX", description = "A bad parameter, or no such collection, layer or recording", body = Failure),
))]
pub async fn search(visit: Visit, parameters: Parameters) -> Answer<Results> {
    let (target, search) = request(&parameters?)?;
    Ok(Json(visit.service.search(&visit.viewer, &target, &search).await?))
}

/// Count the metadata values of the recordings that a search finds
#[utoipa::path(get, path = "/api/v1/facets", params(Taking<7>), responses(
    (status = 200, description = "The fields worth filtering by", body = Vec<Facet>),
    (status = "4XX", description = "A bad parameter, or no such collection, layer or recording", body = Failure),
))]
pub async fn facets(visit: Visit, parameters: Parameters) -> Answer<Vec<Facet>> {
    let (target, search) = request(&parameters?)?;
    Ok(Json(visit.service.overview(&visit.viewer, &target, &search).await?.facets))
}

/// Complete the last word of a query
#[utoipa::path(get, path = "/api/v1/completions", params(Taking<3>), responses(
    (status = 200, description = "The query, completed with the commonest words", body = Vec<String>),
    (status = "4XX", description = "A bad parameter, or no such collection or layer", body = Failure),
))]
pub async fn completions(visit: Visit, parameters: Parameters) -> Answer<Vec<String>> {
    let (target, search) = request(&parameters?)?;
    Ok(Json(visit.service.complete(&visit.viewer, &target, &search.q).await?))
}

#[derive(OpenApi)]
#[openapi(
    info(title = "Earwitness", description = "Search oral histories by what is said. Times are in seconds."),
    paths(search, facets, completions)
)]
struct Document;

pub async fn document() -> Json<utoipa::openapi::OpenApi> {
    let mut document = Document::openapi();
    document.info.license = None;
    Json(document)
}

const PARAMETERS: [(&str, Type, &str); 11] = [
    (
        "q",
        Type::String,
        "Sought in what is said: words, \"phrases\", OR, -word, prefix*, NEAR/seconds, speaker:name, ~name",
    ),
    ("collection", Type::String, "Without it, every collection that the caller may see"),
    ("layer", Type::String, "Without it, each collection's primary layer"),
    ("metadata", Type::String, "Sought in the metadata"),
    ("where", Type::Array, "FIELD=VALUE, or FIELD=FROM..TO for numbers and dates"),
    ("confidence", Type::Number, "From 0 to 1: the lowest posterior of a hit that the transcript does not show"),
    ("recording", Type::String, "Search only this recording, and give its hits in order of time"),
    ("hits", Type::Integer, "How many hits to give for each recording: 3, or 500 with `recording`"),
    ("sort", Type::String, "title, narrator, oldest, newest or longest. Without it, the best match comes first"),
    ("limit", Type::Integer, "How many recordings to give: 20"),
    ("offset", Type::Integer, "How many recordings to skip"),
];

/// The first `N` of the parameters.
struct Taking<const N: usize>;

impl<const N: usize> IntoParams for Taking<N> {
    fn into_params(_: impl Fn() -> Option<ParameterIn>) -> Vec<Parameter> {
        let described = PARAMETERS.into_iter().take(N).map(|(name, kind, description)| {
            let of = |kind| ObjectBuilder::new().schema_type(kind);
            let schema: Schema = match kind {
                Type::Array => ArrayBuilder::new().items(of(Type::String)).into(),
                Type::Integer => of(kind).minimum(Some(0)).into(),
                Type::Number => of(kind).minimum(Some(0)).maximum(Some(1)).into(),
                _ => of(kind).into(),
            };
            let parameter = ParameterBuilder::new().name(name).parameter_in(ParameterIn::Query);
            parameter.required(Required::False).description(Some(description)).schema(Some(schema)).build()
        });
        described.collect()
    }
}
