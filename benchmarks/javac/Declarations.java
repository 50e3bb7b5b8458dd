import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.*;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.*;
import javax.tools.*;

/**
 * Reads texts that each end in a NUL, and answers each with one line: its declarations, such as
 * "method Outer.Inner.name" and separated by tabs, or "!" if javac finds a syntax error.
 */
class Declarations extends TreeScanner<Void, String> {
    private final List<String> found = new ArrayList<>();

    public static void main(String[] arguments) throws IOException {
        var compiler = ToolProvider.getSystemJavaCompiler();
        var files = compiler.getStandardFileManager(null, null, null);
        var in = new Scanner(System.in, StandardCharsets.UTF_8).useDelimiter("\0");
        var out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        while (in.hasNext()) {
            String text = in.next();
            var file = new SimpleJavaFileObject(URI.create("text:///$.java"), JavaFileObject.Kind.SOURCE) {
                @Override
                public CharSequence getCharContent(boolean ignoreErrors) {
                    return text;
                }
            };
            var problems = new DiagnosticCollector<JavaFileObject>();
            var task = (JavacTask) compiler.getTask(null, files, problems, null, null, List.of(file));
            var scanner = new Declarations();
            scanner.scan(task.parse(), "");
            boolean valid = problems.getDiagnostics().stream().noneMatch(p -> p.getKind() == Diagnostic.Kind.ERROR);
            out.println(valid ? String.join("\t", scanner.found) : "!");
        }
    }

    @Override
    public Void visitClass(ClassTree type, String container) {
        String name = type.getSimpleName().toString();
        // An anonymous class, and the one around a compact source file, are no declarations.
        if (!name.isEmpty() && !name.equals("$")) {
            String kind = type.getKind().name().toLowerCase(Locale.ROOT).replace("_type", "");
            container = add(kind, container, name);
        }
        for (Tree member : type.getMembers()) {
            if (member instanceof MethodTree method) {
                boolean constructs = method.getReturnType() == null;
                scan(method, add(constructs ? "constructor" : "method", container, constructs ? name : method.getName()));
            } else if (member instanceof VariableTree field) {
                scan(field, add("field", container, field.getName()));
            } else {
                scan(member, container);
            }
        }
        return null;
    }

    private String add(String kind, String container, CharSequence name) {
        found.add(kind + " " + container + name);
        return container + name + ".";
    }
}
