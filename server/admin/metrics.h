/* The service's figures in Prometheus's text format. The caller frees the text. */
#ifndef FOOTING_ADMIN_METRICS_H
#define FOOTING_ADMIN_METRICS_H

#include "service/service.h"

#define METRICS_CONTENT_TYPE "text/plain; version=0.0.4; charset=utf-8"

/* NULL without memory. */
char *metrics_text(const Service *service);

#endif
