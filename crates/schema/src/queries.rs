//! What the results of each type of query are like.

use vulkanalia::vk::{self, QueryType};

/// The number of integers in one query's result, without its availability. `None` if it is not a list of integers.
pub fn values_per_query(query_type: QueryType, statistics: vk::QueryPipelineStatisticFlags) -> Option<u32> {
    match query_type {
        QueryType::PIPELINE_STATISTICS => Some(statistics.bits().count_ones()),
        QueryType::TRANSFORM_FEEDBACK_STREAM_EXT => Some(2),
        QueryType::PERFORMANCE_QUERY_KHR => None,
        _ => Some(1),
    }
}
