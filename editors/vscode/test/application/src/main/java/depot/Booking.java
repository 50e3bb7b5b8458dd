package depot;

@RestController
class Booking {
    private Desk desk;

    @PutMapping("/slots/{day}")
    void reserve(String day) {
        desk.assign(day);
    }
}

interface Desk {
    void assign(String day);
}
