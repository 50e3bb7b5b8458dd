package depot;

@RestController
@RequestMapping("/parcels")
public class ParcelController {
    private final Shelf shelf = new Shelf();

    @GetMapping("/{id}")
    public Parcel one(@PathVariable long id) {
        audit(id);
        return shelf.take(id);
    }

    @PostMapping("/{id}/return")
    public void sendBack(@PathVariable String id) {
        audit(id);
        shelf.take(id);
        warn("parcel.late");
    }
}
