/* The admin port's OpenAPI document, made from the tables of routes and methods. */
#ifndef FOOTING_NET_OPENAPI_H
#define FOOTING_NET_OPENAPI_H

#include "net/request.h"

Responder get_openapi;

#endif
