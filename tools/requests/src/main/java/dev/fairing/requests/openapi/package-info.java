/** Makes requests from the examples of an OpenAPI or Swagger document. */
package dev.fairing.requests.openapi;
