import { expect, it } from 'vitest';
import { locate } from './locate.ts';

const config = {
  stage: 'prod',
  bucket: 'lake',
  locations: [
    { bucket: 'lake', prefix: 'drop/in/', use: 'watch' },
    { bucket: 'logs', prefix: 'web/', use: 'watch' },
    { bucket: 'archive', prefix: '', use: 'read' },
    { bucket: 'marts', prefix: 'out/', use: 'write' },
  ],
};

it.each([
  ['raw/orders', {}, 'raw/orders'],
  ['s3://lake/raw/orders', { write: true }, 'raw/orders'],
  ['s3://lake/drop/in', { events: true }, 'drop/in'],
  ['s3://logs/web/eu/a.csv', { events: true }, 's3://logs/web/eu/a.csv'],
  ['s3://archive', {}, 's3://archive/'],
  ['s3://marts/out/t', { write: true }, 's3://marts/out/t'],
  ['s3://marts/out/t', {}, 's3://marts/out/t'],
])('finds %s for %j', (location, needs, key) => {
  expect(locate(config, location, needs)).toBe(key);
});

it.each([
  ['s3://other/x', {}, /s3:GetObject.*readLocations/],
  ['s3://logs/website', {}, /s3:GetObject.*readLocations/],
  ['s3://logs', {}, /s3:GetObject.*readLocations/],
  ['s3://archive/x', { events: true }, /no events/],
  ['raw', { events: true }, /no events/],
  ['s3://archive/x', { write: true }, /s3:PutObject.*writeLocations/],
  ['drop/in/t', { write: true }, /would trigger it/],
  ['drop', { write: true }, /would trigger it/],
])('refuses %s for %j', (location, needs, message) => {
  expect(() => locate(config, location, needs)).toThrow(message);
});
