"""A pygame game that uses each kind of call that is followed, and some that are not."""

import itertools

import pygame
import pygame.freetype

pygame.init()
screen = pygame.display.set_mode((160, 120))
hero = pygame.image.load("hero.png").convert_alpha()
sheet = pygame.image.load("sheet.png").convert()
font = pygame.font.Font(None, 16)

keyed = pygame.Surface((8, 8))
keyed.blit(sheet, (0, 0), (8, 0, 8, 8))
keyed.set_colorkey(keyed.get_at((0, 0)), pygame.RLEACCEL)
ground = pygame.Surface((160, 16))
dialog = pygame.Surface((120, 16), pygame.SRCALPHA)
for place, letter in enumerate("GO EAST"):
    if letter != " ":
        dialog.blit(font.render(letter, True, "white"), (7 * place, 0))

for tick in itertools.count():
    pygame.event.pump()
    screen.fill("navy")
    pygame.draw.circle(screen, "gold", (130, 20), 8)
    screen.set_at((150, 100), (9, 9, 9))

    ground.scroll(-8, 0)
    ground.fill("brown", (152, 0, 8, 16))
    ground.blit(sheet.subsurface((8 * (tick % 2), 0, 8, 8)), (152, 0))
    screen.blits([(ground, (0, 104)), (keyed, pygame.Rect(4 + tick, 30, 0, 0))], False)
    screen.blit(source=hero, dest=(20.5 + tick, 40))

    view = pygame.Surface((20, 10))
    view.blit(pygame.transform.flip(sheet, True, False), (2, 1))
    screen.subsurface((60, 50, 60, 30)).blit(pygame.transform.scale(view, (60, 30)), (0, 0))
    screen.blit(pygame.transform.rotate(sheet, 30), (100, 2))
    screen.blit(sheet, (60, 30), special_flags=pygame.BLEND_ADD)
    screen.fill((200, 220, 240), (50, 40, 30, 30), pygame.BLEND_MULT)

    screen.blit(font.render("GEMS 10", True, "white"), (2, 2))
    screen.blit(dialog, (2, 86))
    pygame.freetype.Font(None, 10).render_to(screen, (2, 70), "LIVES", "white")
    veil = pygame.Surface((160, 120))
    veil.set_alpha(10 + 9 * tick)
    screen.blit(veil, (0, 0))
    pygame.display.flip()
