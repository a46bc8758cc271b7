-- The extension for a CRS in the second version of well-known text.
ALTER TABLE gpkg_spatial_ref_sys ADD COLUMN definition_12_063 TEXT NOT NULL DEFAULT 'undefined';

INSERT INTO gpkg_extensions VALUES (
    'gpkg_spatial_ref_sys', 'definition_12_063', 'gpkg_crs_wkt',
    'http://www.geopackage.org/spec120/#extension_crs_wkt', 'read-write'
);
