#include "bake/rays.h"

#include "core/parallel.h"
#include "core/text.h"

#include <stdlib.h>
#include <string.h>

#if TEX_HAS_EMBREE

#if TEX_EMBREE_MAJOR == 3
#include <embree3/rtcore.h>
#define FILTER_FLAG RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION
typedef struct RTCIntersectContext query_context;
#else
#include <embree4/rtcore.h>
#define FILTER_FLAG RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS
typedef struct RTCRayQueryContext query_context;
#endif

struct tex_tracer {
    RTCDevice device;
    RTCScene scene;
};

static void attach(const tex_tracer *tracer, const tex_triangles *mesh, unsigned id,
                   enum RTCBuildQuality quality) {
    RTCGeometry geometry = rtcNewGeometry(tracer->device, RTC_GEOMETRY_TYPE_TRIANGLE);
    if (!geometry)
        return;
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                               mesh->positions, 0, 3 * sizeof(float), mesh->vertex_count);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, mesh->indices,
                               0, 3 * sizeof(uint32_t), mesh->triangle_count);
    rtcSetGeometryBuildQuality(geometry, quality);
    rtcCommitGeometry(geometry);
    rtcAttachGeometryByID(tracer->scene, geometry, id);
    rtcReleaseGeometry(geometry);
}

static tex_status status_of(RTCDevice device, tex_error *error) {
    const enum RTCError code = rtcGetDeviceError(device);
    if (code == RTC_ERROR_NONE && device)
        return TEX_OK;
    if (code == RTC_ERROR_UNSUPPORTED_CPU)
        return TEX_FAIL(error, TEX_ERROR_UNSUPPORTED, "Embree does not run on this processor");
    return TEX_FAIL_MEMORY(error); /* or out of threads: it is given nothing invalid */
}

tex_status tex_tracer_create(tex_tracer **made, const tex_triangles *meshes, size_t count,
                             bool many_rays, const tex_context *context, tex_error *error) {
    tex_tracer *tracer = *made = calloc(1, sizeof *tracer);
    if (!tracer)
        return TEX_FAIL_MEMORY(error);
    size_t triangles = 0;
    for (size_t i = 0; i < count; i++)
        triangles += meshes[i].triangle_count;
    const size_t thread_worth = 20000;
    char settings[32];
    tex_format_text(settings, sizeof settings, "threads=%zu",
                    tex_worker_count(context, triangles / thread_worth));
    tracer->device = rtcNewDevice(settings);
    tracer->scene = tracer->device ? rtcNewScene(tracer->device) : NULL;
    TEX_TRY(status_of(tracer->device, error));
    const enum RTCBuildQuality quality =
        many_rays ? RTC_BUILD_QUALITY_MEDIUM : RTC_BUILD_QUALITY_LOW;
    /* Robust, or rays slip through the edges between triangles. */
    rtcSetSceneFlags(tracer->scene, RTC_SCENE_FLAG_ROBUST | FILTER_FLAG);
    rtcSetSceneBuildQuality(tracer->scene, quality);
    for (size_t i = 0; i < count; i++)
        attach(tracer, &meshes[i], (unsigned)i, quality);
    TEX_TRY(status_of(tracer->device, error));
    rtcCommitScene(tracer->scene);
    return status_of(tracer->device, error);
}

void tex_tracer_free(tex_tracer *tracer) {
    if (tracer && tracer->scene)
        rtcReleaseScene(tracer->scene);
    if (tracer && tracer->device)
        rtcReleaseDevice(tracer->device);
    free(tracer);
}

typedef struct query {
    query_context context; /* first, since the filter is given its address */
    const tex_segment *segments;
    tex_hits *hits;
    _Alignas(64) int valid[TEX_PACKET_SIZE];
    struct RTCRayHit16 rays;
} query;

static void load_rays(query *job, const tex_packet *packet) {
    struct RTCRay16 *rays = &job->rays.ray;
    float *const vectors[2][3] = {{rays->org_x, rays->org_y, rays->org_z},
                                  {rays->dir_x, rays->dir_y, rays->dir_z}};
    for (size_t axis = 0; axis < 3; axis++) {
        memcpy(vectors[0][axis], packet->origins[axis], sizeof rays->org_x);
        memcpy(vectors[1][axis], packet->directions[axis], sizeof rays->dir_x);
    }
    for (unsigned i = 0; i < TEX_PACKET_SIZE; i++) {
        job->valid[i] = i < packet->count ? -1 : 0;
        /* Where Embree splits a packet for a narrower processor, it goes by the length alone. */
        rays->tfar[i] = i < packet->count ? packet->lengths[i] : -INFINITY;
        rays->tnear[i] = rays->time[i] = 0;
        rays->mask[i] = ~0U;
        rays->id[i] = i;
        rays->flags[i] = 0;
        job->rays.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
    }
}

#if TEX_EMBREE_MAJOR == 3
static void find_any(const tex_tracer *tracer, query *job, RTCFilterFunctionN filter) {
    rtcInitIntersectContext(&job->context);
    job->context.filter = filter;
    if (filter)
        job->context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
    rtcOccluded16(job->valid, tracer->scene, &job->context, &job->rays.ray);
}

static void find_first(const tex_tracer *tracer, query *job) {
    rtcInitIntersectContext(&job->context);
    rtcIntersect16(job->valid, tracer->scene, &job->context, &job->rays);
}
#else
static void find_any(const tex_tracer *tracer, query *job, RTCFilterFunctionN filter) {
    struct RTCOccludedArguments arguments;
    rtcInitOccludedArguments(&arguments);
    rtcInitRayQueryContext(&job->context);
    arguments.context = &job->context;
    arguments.filter = filter;
    if (filter)
        arguments.flags = RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER | RTC_RAY_QUERY_FLAG_COHERENT;
    rtcOccluded16(job->valid, tracer->scene, &job->rays.ray, &arguments);
}

static void find_first(const tex_tracer *tracer, query *job) {
    rtcIntersect16(job->valid, tracer->scene, &job->rays, NULL);
}
#endif

void tex_trace_any(const tex_tracer *tracer, tex_packet *packet) {
    query job;
    load_rays(&job, packet);
    find_any(tracer, &job, NULL);
    for (size_t i = 0; i < TEX_PACKET_SIZE; i++)
        packet->lengths[i] = TEX_MAX(job.rays.ray.tfar[i], 0);
}

void tex_trace_first(const tex_tracer *tracer, tex_packet *packet) {
    query job;
    load_rays(&job, packet);
    find_first(tracer, &job);
    memcpy(packet->lengths, job.rays.ray.tfar, sizeof packet->lengths);
}

/* Ties are broken, so that the list does not depend on the order in which hits are found. */
static bool precedes(const tex_hit *a, const tex_hit *b) {
    if (a->t != b->t)
        return a->t < b->t;
    return a->mesh != b->mesh ? a->mesh < b->mesh : a->at.triangle < b->at.triangle;
}

static void insert_hit(tex_hits *list, tex_hit hit) {
    tex_hit *hits = list->hits;
    if (list->count == TEX_MAX_HITS) {
        const tex_hit *last = &hits[TEX_MAX_HITS - 1];
        const bool drops_first = -TEX_MIN(hits->t, hit.t) > TEX_MAX(last->t, hit.t);
        if (drops_first ? precedes(&hit, hits) : precedes(last, &hit))
            return;
        memmove(hits, hits + drops_first, --list->count * sizeof *hits);
    }
    size_t place = list->count++;
    for (; place > 0 && precedes(&hit, &hits[place - 1]); place--)
        hits[place] = hits[place - 1];
    hits[place] = hit;
}

/* Notes each hit and then rejects it, so that the ray goes on. The fields come as rows of N. */
static void collect_hits(const struct RTCFilterFunctionNArguments *arguments) {
    enum { RAY_DIRECTION = 4, RAY_END = 8, RAY_ID = 10, HIT_U = 3, HIT_V, HIT_TRIANGLE, HIT_MESH };
    const query *job = (const query *)(const void *)arguments->context;
    const size_t n = arguments->N;
    for (size_t i = 0; i < n; i++) {
        if (!arguments->valid[i])
            continue;
        arguments->valid[i] = 0;
        const float *ray = (const float *)arguments->ray + i;
        const float *found = (const float *)arguments->hit + i;
        const uint32_t id = ((const uint32_t *)arguments->ray)[RAY_ID * n + i];
        const uint32_t *ids = (const uint32_t *)arguments->hit + i;
        float facing = 0;
        for (size_t axis = 0; axis < 3; axis++)
            facing += found[axis * n] * ray[(RAY_DIRECTION + axis) * n];
        insert_hit(&job->hits[id],
                   (tex_hit){.t = ray[RAY_END * n] + (float)job->segments[id].start,
                             .mesh = ids[HIT_MESH * n],
                             .at = {ids[HIT_TRIANGLE * n], found[HIT_U * n], found[HIT_V * n]},
                             .exits = facing > 0});
    }
}

void tex_trace_all(const tex_tracer *tracer, const tex_segment *segments, size_t count,
                   tex_hits *hits) {
    tex_packet packet = {.count = count};
    for (size_t i = 0; i < count; i++) {
        const tex_segment *segment = &segments[i];
        tex_packet_set(
            &packet, i,
            tex_vec3_add(segment->origin, tex_vec3_scale(segment->direction, segment->start)),
            segment->direction, segment->end - segment->start);
        hits[i].count = 0;
    }
    query job;
    job.segments = segments;
    job.hits = hits;
    load_rays(&job, &packet);
    find_any(tracer, &job, collect_hits);
}

#else

tex_status tex_tracer_create(tex_tracer **made, const tex_triangles *meshes, size_t count,
                             bool many_rays, const tex_context *context, tex_error *error) {
    (void)meshes, (void)count, (void)many_rays, (void)context;
    *made = NULL;
    return TEX_FAIL(error, TEX_ERROR_UNSUPPORTED,
                    "this texkit was built without Embree, so it cannot trace the rays of a bake; "
                    "build it with -DTEXKIT_EMBREE=ON");
}

void tex_tracer_free(tex_tracer *tracer) {
    free(tracer);
}

/* With no tracer to be had, there is nothing for a ray to meet. */
void tex_trace_any(const tex_tracer *tracer, tex_packet *packet) {
    (void)tracer, (void)packet;
}

void tex_trace_first(const tex_tracer *tracer, tex_packet *packet) {
    (void)tracer, (void)packet;
}

void tex_trace_all(const tex_tracer *tracer, const tex_segment *segments, size_t count,
                   tex_hits *hits) {
    (void)tracer, (void)segments;
    memset(hits, 0, count * sizeof *hits);
}

#endif
