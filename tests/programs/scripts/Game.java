import static org.lwjgl.opengl.GL11.*;

import java.lang.invoke.MethodHandles;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.lwjgl.opengl.Display;

/** usage: Game compiles|buffers. In each cycle, more code gets hot, or a direct buffer is kept. */
public class Game {
    static final List<Object> kept = new ArrayList<>();

    public static class Work implements Runnable {
        public void run() {
            for (int i = 0; i < 3000; i++)
                step(i);
        }

        static int step(int number) {
            return Integer.toHexString(number).hashCode() + Long.toOctalString(number).length();
        }
    }

    public static void main(String[] words) throws Exception {
        Display.create();
        byte[] code = Game.class.getResourceAsStream("Game$Work.class").readAllBytes();
        Runnable[] copies = new Runnable[24 * 20];
        for (int i = 0; i < copies.length; i++)
            copies[i] = (Runnable)MethodHandles.lookup().defineHiddenClass(code, true).lookupClass()
                                      .getConstructor().newInstance();
        for (int cycle = 0; cycle < 24; cycle++) {
            if (words[0].equals("buffers"))
                kept.add(ByteBuffer.allocateDirect(20000));
            for (int i = 0; words[0].equals("compiles") && i < 20; i++)
                copies[cycle * 20 + i].run();
            glDeleteTextures(glGenTextures());
            System.out.println("cycle done");
        }
        Display.destroy();
    }
}
