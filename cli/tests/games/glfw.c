/* A game with no SDL. It draws a bar as long as the presses of Right so far, and a dot where it was last clicked. */
#include <GLFW/glfw3.h>

static int presses;
static double x = -1, y = -1;

static void on_key(GLFWwindow *window, int key, int code, int action, int modifiers) {
    (void)window, (void)code, (void)modifiers;
    presses += key == GLFW_KEY_RIGHT && action == GLFW_PRESS;
}

static void on_button(GLFWwindow *window, int button, int action, int modifiers) {
    (void)modifiers;
    if (button == GLFW_MOUSE_BUTTON_RIGHT && action == GLFW_PRESS) glfwGetCursorPos(window, &x, &y);
}

int main(void) {
    glfwInit();
    GLFWwindow *window = glfwCreateWindow(64, 64, "glfw", NULL, NULL);
    glfwMakeContextCurrent(window), glfwSetKeyCallback(window, on_key), glfwSetMouseButtonCallback(window, on_button);
    glOrtho(0, 64, 64, 0, -1, 1);
    for (;;) {
        glfwPollEvents(), glClear(GL_COLOR_BUFFER_BIT);
        glRecti(0, 0, presses, 1), glRectd(x, y, x + 1, y + 1);
        /* The third row has a pixel for each tenth of a second on the game's clock. */
        glRecti(0, 2, (int)(glfwGetTime() * 10 + 0.5), 3);
        glfwSwapBuffers(window);
    }
}
