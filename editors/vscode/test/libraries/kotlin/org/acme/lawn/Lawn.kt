package org.acme.lawn

/** Waters the grass when the soil is dry. */
fun waterGrass(valve: Valve, moisture: Int) {
    if (moisture < 20) valve.openValve()
}
