/** Finds the requests in access logs and HAR files. */
package dev.fairing.requests.log;
