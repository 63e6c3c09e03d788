"""The maps and the compass. `chart` and `sightings` import no engine."""
