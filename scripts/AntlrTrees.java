// Prints ANTLR's own parse tree for each input, as the reference for `.g4` support.
//
//   java -Xss256m -Dfile.encoding=UTF-8 -cp antlr4-4.13.2-complete.jar AntlrTrees.java PARSER.g4 LEXER.g4|- RULE INPUT...
//
// One line per input: its path, the number of syntax errors and the tree, separated by tabs.
// This runs ANTLR's interpreter, which differs from a generated parser around an optional or
// alternative EOF, in error recovery and in predicates: settle those with a generated parser.
import java.io.File;
import java.nio.file.Path;
import org.antlr.v4.Tool;
import org.antlr.v4.runtime.*;
import org.antlr.v4.tool.Grammar;
import org.antlr.v4.tool.GrammarTransformPipeline;

public class AntlrTrees {
    static class ErrorCount extends BaseErrorListener {
        int count;

        @Override
        public void syntaxError(
                Recognizer<?, ?> from, Object token, int line, int column, String message, RecognitionException cause) {
            count++;
        }
    }

    static Grammar load(String file, Grammar vocabulary) {
        Tool tool = new Tool();
        tool.grammarEncoding = "UTF-8";
        tool.libDirectory = new File(file).getAbsoluteFile().getParent();
        var syntax = tool.parseGrammar(file);
        Grammar grammar = vocabulary == null ? tool.createGrammar(syntax) : new Grammar(tool, syntax) {
            @Override
            public void importTokensFromTokensFile() {
                importVocab(vocabulary);
            }
        };
        GrammarTransformPipeline.setGrammarPtr(grammar, syntax);
        grammar.fileName = file;
        tool.process(grammar, false);
        return grammar;
    }

    public static void main(String[] args) throws Exception {
        Grammar split = args[1].equals("-") ? null : load(args[1], null);
        Grammar grammar = load(args[0], split);
        var lexer = (split == null ? grammar : split).createLexerInterpreter(CharStreams.fromString(""));
        var parser = grammar.createParserInterpreter(new CommonTokenStream(lexer));
        var errors = new ErrorCount();
        lexer.removeErrorListeners();
        lexer.addErrorListener(errors);
        parser.removeErrorListeners();
        parser.addErrorListener(errors);

        for (int i = 3; i < args.length; i++) {
            errors.count = 0;
            lexer.setInputStream(CharStreams.fromPath(Path.of(args[i])));
            parser.setTokenStream(new CommonTokenStream(lexer));
            String tree = parser.parse(grammar.getRule(args[2]).index).toStringTree(parser);
            if (parser.getCurrentToken().getType() != Token.EOF) {
                errors.count++; // ANTLR leaves the rest unread, and parsegen refuses it.
            }
            System.out.println(args[i] + "\t" + errors.count + "\t" + tree);
        }
    }
}
