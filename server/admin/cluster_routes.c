/* What an operator sees of a cluster, and does to a node. */
#include "admin/lists.h"
#include "admin/responders.h"
#include "cluster/cluster.h"

static Cluster *cluster_for(Request *request)
{
    if (!request->service->cluster)
        error_set(&request->error, ERROR_INVALID,
                  "this daemon is in no cluster: serve with --cluster");
    return cluster_of(request->service);
}

bool answer_later(Request *request, bool has)
{
    write_map(&request->result, AXES_IDENTITY);
    request->unsaved = has ? request->service->unsaved : 0;
    return has;
}

bool get_cluster(Request *request)
{
    const Cluster *cluster = cluster_for(request);
    char after[QUERY_SIZE];
    int64_t limit = USUAL_PAGE;
    if (!cluster || !request_integer(request, "limit", 1, LARGEST_PAGE, &limit))
        return false;
    Map map = write_map(&request->result, AXES_IDENTITY);
    cluster_describe(cluster, text_of(request_text(request, "after", after) ? after : ""),
                     (size_t)limit, &map);
    return true;
}

bool post_drain(Request *request)
{
    Cluster *cluster = cluster_for(request);
    return cluster && answer_later(request, cluster_drain(cluster, &request->error));
}
