package depot;

public class Shelf {
    Parcel take(long id) {
        count();
        throw new IllegalStateException("That parcel has left the depot");
    }

    Parcel take(String label) {
        count();
        return show("$(zap) [a](command:b) <img> crushed box");
    }

    void count() {}
}
