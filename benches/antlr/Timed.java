// Times a parser that ANTLR generated, from text to tree:  Timed LANGUAGE RULE FILE...
// Prints the seconds of the first pass over the files, those of a warm pass, and then each tree.
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.antlr.v4.runtime.*;

public class Timed {
    static final double WARM_UP_SECONDS = 15, BATCH_SECONDS = 0.1;
    static final int BATCHES = 21;

    static final List<String> texts = new ArrayList<>();
    static Constructor<?> newLexer, newParser;
    static Method rule;
    static Parser parser;
    static ParserRuleContext tree;

    static void parse(String text) throws Exception {
        Lexer lexer = (Lexer) newLexer.newInstance(CharStreams.fromString(text));
        parser = (Parser) newParser.newInstance(new CommonTokenStream(lexer));
        tree = (ParserRuleContext) rule.invoke(parser);
    }

    static double time(int passes) throws Exception {
        long start = System.nanoTime();
        for (int pass = 0; pass < passes; pass++) {
            for (String text : texts) parse(text);
        }
        return (System.nanoTime() - start) / 1e9;
    }

    public static void main(String[] args) throws Exception {
        newLexer = Class.forName(args[0] + "Lexer").getConstructor(CharStream.class);
        newParser = Class.forName(args[0] + "Parser").getConstructor(TokenStream.class);
        rule = newParser.getDeclaringClass().getMethod(args[1]);
        for (int i = 2; i < args.length; i++) texts.add(Files.readString(Path.of(args[i])));

        System.out.println(time(1));
        for (double spent = 0; spent < WARM_UP_SECONDS; ) spent += time(1);
        int passes = 1;
        while (time(passes) < BATCH_SECONDS) passes *= 2;
        double[] times = new double[BATCHES];
        for (int batch = 0; batch < BATCHES; batch++) times[batch] = time(passes);
        Arrays.sort(times);
        System.out.println(times[BATCHES / 2] / passes);
        for (String text : texts) {
            parse(text);
            System.out.println(tree.toStringTree(parser));
        }
    }
}
