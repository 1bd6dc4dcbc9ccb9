import assert from 'node:assert/strict';
import { serviceFailure } from '../../../src/agents/service-errors';

const KINDS = {
  outage: [
    'stream disconnected before completion: stream closed before response.completed',
    'error sending request for url (http://127.0.0.1:1/v1/responses)',
    'unexpected status 502 Bad Gateway',
    'exceeded retry limit, last status: 503',
    'read ECONNRESET',
    'status 529 overloaded',
    'Cannot connect to API: The socket connection was closed unexpectedly',
    'unexpected status 503 Service Unavailable: authentication backend is down',
    '[API Error: {"error":{"code":503,"status":"UNAVAILABLE"}}]',
    '500 status code (no body)',
    'TypeError: terminated',
    'Premature close',
    'Internal error: The server had an error while processing your request',
    'Internal error: upstream connect error or disconnect/reset before headers',
  ],
  crash: [
    'panicked at src/main.rs:503',
    'unexpected status 400 Bad Request',
    'Internal error',
    'at most 500 tools',
    'the tool was terminated',
    'status 500: prompt is too long',
  ],
  rate_limit: ['stream disconnected before completion: Rate limit reached'],
  auth: ['unexpected status 401 Unauthorized'],
};

describe("a service's error", () => {
  for (const [kind, errors] of Object.entries(KINDS)) {
    it(`is ${kind} by its wording`, () => {
      for (const error of errors)
        assert.equal(serviceFailure({ call: { agent: 'a' }, thread: null }, error, '').fault.kind, kind, error);
    });
  }
});
