/* The admin port's OpenAPI document, made from the tables of routes and methods. */
#ifndef FOOTING_ADMIN_OPENAPI_H
#define FOOTING_ADMIN_OPENAPI_H

#include "admin/request.h"

Responder get_openapi;

#endif
