-- Pairs of start and length in milliseconds, such as '60000 240000 300060 3299940'.
ALTER TABLE hourly_costs ADD COLUMN idle_stretches TEXT;

-- Both are null in an hour in which no query used the warehouse's compute.
ALTER TABLE warehouse_hours ADD COLUMN first_query_ms INTEGER;

ALTER TABLE warehouse_hours ADD COLUMN nanocredits_per_hour INT64;

ALTER TABLE warehouse_hours ADD COLUMN warehouse_id TEXT;

ALTER TABLE warehouses ADD COLUMN queries_visible INTEGER;

CREATE TABLE unfinished_imports (
  id TEXT PRIMARY KEY,
  account TEXT NOT NULL,
  started_at_ms INT64 NOT NULL
);

-- What every report and page must say at present, such as that its figures are not whole.
CREATE TABLE notices (subject TEXT PRIMARY KEY, notice TEXT NOT NULL);

-- One row: the generation that the tables were last filled from, and its rules. 0 if unknown.
CREATE TABLE generation (generation INTEGER NOT NULL, rules_version INTEGER NOT NULL);

INSERT INTO generation
SELECT 0, CASE WHEN EXISTS (SELECT 1 FROM sink_offsets) THEN 1 ELSE 0 END;

-- The records of the polls topic before polls_end that were taken back. A null poll means all.
CREATE TABLE retracted_polls (account TEXT NOT NULL, poll TEXT, polls_end INT64 NOT NULL);

-- The DATABASE.SCHEMA in which a dbt node is built.
ALTER TABLE label_sets ADD COLUMN schema_name TEXT;

-- One sentence to a line.
ALTER TABLE incidents ADD COLUMN active_actions TEXT;

-- AI credits. They divide the service AI_FUNCTIONS, and never add to it.
ALTER TABLE hourly_costs ADD COLUMN ai_nanocredits INT64 NOT NULL DEFAULT 0;

ALTER TABLE queries ADD COLUMN ai_nanocredits INT64 NOT NULL DEFAULT 0;

ALTER TABLE query_parts ADD COLUMN ai_nanocredits INT64 NOT NULL DEFAULT 0;

ALTER TABLE warehouse_hours ADD COLUMN ai_nanocredits INT64 NOT NULL DEFAULT 0;

-- Where credits are spent. The warehouse is empty for a serverless service.
ALTER TABLE label_sets ADD COLUMN service TEXT NOT NULL DEFAULT 'WAREHOUSE_METERING';

ALTER TABLE label_sets ADD COLUMN object TEXT;

ALTER TABLE label_sets ADD COLUMN database_name TEXT;

-- A service's rows for an hour add up to that hour. What is not named has no object.
ALTER TABLE service_hours ADD COLUMN object TEXT;

ALTER TABLE service_hours ADD COLUMN database_name TEXT;

ALTER TABLE service_hours ADD COLUMN schema_name TEXT;

ALTER TABLE service_hours ADD COLUMN label_set INT64;
