"""Rebuilds the table of EPSG definitions that landbridge embeds. It needs pyproj."""

import gzip
from contextlib import suppress
from pathlib import Path

from pyproj import CRS
from pyproj.database import get_database_metadata, query_crs_info
from pyproj.enums import PJType
from pyproj.exceptions import CRSError

TABLE = Path(__file__).parents[1] / "crates/landbridge-io/src/geo/epsg.txt.gz"


def definition(code: int) -> str:
    """In the first version of well-known text where there is one, since `.prj` files need that."""
    crs = CRS.from_epsg(code)
    # Readers take missing axes for east and north, which puts a Krovak map 2,500 km away.
    needs_axes = any(axis.direction == "west" for axis in crs.axis_info)
    for version in "WKT1_GDAL", "WKT1_ESRI":
        with suppress(CRSError):
            return with_method(crs.to_wkt(version, output_axis_rule=needs_axes or None), crs)
    return crs.to_wkt()


def with_method(text: str, crs: CRS) -> str:
    """Only GDAL's extension lets the first version say that a sphere's formulas are used on an ellipsoid."""
    method = crs.coordinate_operation.method_name if crs.coordinate_operation else ""
    if "Equal Area (Spherical)" not in method or not crs.ellipsoid.inverse_flattening:
        return text
    start, _, authority = text.rpartition(",AUTHORITY")
    return f'{start},EXTENSION["PROJ4","{crs.to_proj4().removesuffix(" +type=crs")}"],AUTHORITY{authority}'


def main() -> None:
    kinds = [PJType.GEOGRAPHIC_2D_CRS, PJType.GEOGRAPHIC_3D_CRS, PJType.PROJECTED_CRS]
    codes = sorted({int(info.code) for info in query_crs_info("EPSG", kinds, allow_deprecated=True)})
    lines = [
        f"# From the EPSG Geodetic Parameter Dataset {get_database_metadata('EPSG.VERSION')}, owned by IOGP"
    ]
    lines += [f"{code} {definition(code)}" for code in codes]
    TABLE.write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))


if __name__ == "__main__":
    main()
