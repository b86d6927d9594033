BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE contents (
	document_id VARCHAR(36) NOT NULL,
	is_text BOOLEAN NOT NULL,
	schema_definition TEXT NOT NULL,
	layout TEXT,
	source BLOB NOT NULL,
	CONSTRAINT pk_contents PRIMARY KEY (document_id),
	CONSTRAINT fk_contents_document_id FOREIGN KEY(document_id) REFERENCES documents (id) ON DELETE CASCADE
);
INSERT INTO "contents" VALUES('12ac46b1-9ddd-4626-8431-796054294a1c',1,'{"type": "object", "properties": {"name": {"type": "string"}, "age": {"type": "integer"}}}','{"text":"Name: Ada Byron\nAge: 36","pages":[]}',X'4E616D653A20416461204279726F6E0A4167653A203336');
CREATE TABLE documents (
	id VARCHAR(36) NOT NULL,
	name TEXT NOT NULL,
	status VARCHAR(16) NOT NULL,
	version INTEGER NOT NULL,
	schema_id VARCHAR(64) NOT NULL,
	schema_name TEXT NOT NULL,
	confidence DOUBLE,
	created_at DATETIME NOT NULL,
	updated_at DATETIME NOT NULL,
	error JSON,
	validation_errors JSON NOT NULL,
	corrections JSON,
	spans JSON NOT NULL,
	result JSON,
	CONSTRAINT pk_documents PRIMARY KEY (id)
);
INSERT INTO "documents" VALUES('12ac46b1-9ddd-4626-8431-796054294a1c','Text','approved',4,'326e4e49a30ca128','custom',0.8328,'2026-12-25 14:06:17.327019','2026-12-25 14:06:18.061502',NULL,'[]','{"name": "Ada King", "age": 36}','{}','{"schema": "custom", "data": {"name": "Ada Byron", "age": 36}, "confidence": 0.8328, "calibrated": false, "fields": {"name": {"confidence": 0.94, "engine": "layout", "evidence": [{"text": "Ada Byron", "start": 6, "end": 15, "page": null, "box": null}]}, "age": {"confidence": 0.6779, "engine": "layout", "evidence": [{"text": "36", "start": 21, "end": 23, "page": null, "box": null}]}}, "validation_errors": [], "warnings": [], "partial": false, "usage": {"requests": 0, "input_tokens": 0, "output_tokens": 0, "cost": null}}');
CREATE TABLE profiles (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	schema_id VARCHAR(64) NOT NULL,
	schema_name TEXT NOT NULL,
	active BOOLEAN NOT NULL,
	documents INTEGER NOT NULL,
	unfound INTEGER NOT NULL,
	f1_before DOUBLE NOT NULL,
	f1_after DOUBLE NOT NULL,
	created_at DATETIME NOT NULL,
	content BLOB NOT NULL
);
CREATE INDEX ix_documents_queue ON documents (status, created_at);
CREATE INDEX ix_documents_census ON documents (schema_id, schema_name, status);
DELETE FROM "sqlite_sequence";
COMMIT;
