package garden

/** Keeps the beds moist. */
class Sprinkler(private val valve: Valve) {
    /** Waters the plants when the soil is dry. */
    fun waterPlants(moisture: Int) {
        if (moisture < 30) valve.openValve()
    }

    /** Drains the pipes before the first frost. */
    fun drainPipes() {
        valve.closeValve()
    }
}
