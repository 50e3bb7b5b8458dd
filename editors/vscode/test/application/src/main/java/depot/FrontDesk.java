package depot;

class FrontDesk implements Desk {
    @Value("${depot.slots.per-day}") int perDay;
    private Slots slots;

    @Override
    public void assign(String day) {
        if (slots.countByDay(day) > perDay) warn("slots.full");
        log("Booked as <img src=x> $(zap)");
    }
}

interface Slots extends JpaRepository<Slot, Long> {
    int countByDay(String day);
}

@Entity
@Table(name = "t_slot")
class Slot {}
