/* blindness.c: see blindness.h. */
#include "run/blindness.h"

#include "model/each.h"

#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <sys/stat.h>

static const char *elf_obstacle(Elf *elf)
{
    size_t count;
    if (elf_kind(elf) != ELF_K_ELF || elf_getphdrnum(elf, &count) != 0)
        return NULL;
    if (gelf_getclass(elf) != ELFCLASS64)
        return "is a 32-bit program, and the probe is 64-bit";
    for (size_t i = 0; i < count; i++) {
        GElf_Phdr header;
        if (gelf_getphdr(elf, (int)i, &header) && header.p_type == PT_INTERP)
            return NULL;
    }
    return "is statically linked, so the probe cannot be loaded into it";
}

static char *examine_file(const char *path, const char *name)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0)
        return NULL;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ, NULL);
    const char *obstacle = elf_obstacle(elf);
    if (status.st_mode & (S_ISUID | S_ISGID))
        obstacle = "is setuid or setgid, so the system does not preload the probe into it";
    elf_end(elf);
    close(fd);
    return obstacle ? g_strdup_printf("%s %s", name, obstacle) : NULL;
}

char *blindness_of_command(const char *command, const char *cwd)
{
    g_autofree char *folder = g_canonicalize_filename(cwd ? cwd : ".", NULL);
    g_autofree char *path = strchr(command, '/') ? g_canonicalize_filename(command, folder)
                                                 : g_find_program_in_path(command);
    return path ? examine_file(path, command) : NULL;
}

static char *examine_process(const struct process *process, bool at_mark)
{
    g_autofree char *link = g_strdup_printf("/proc/%d/exe", process->pid);
    g_autofree char *path = g_file_read_link(link, NULL);
    char *reason = path ? examine_file(link, path) : NULL;
    if (reason)
        return reason;

    g_autofree char *maps = procfs_maps(process->pid);
    if (!path || !maps)
        return at_mark ? g_strdup_printf("process %d may not be looked into; it may be setuid",
                                         process->pid)
                       : NULL;
    if (at_mark && !strstr(maps, "/libplateau-probe.so"))
        return g_strdup_printf("the probe was not loaded into %s; what starts it must pass on "
                               "LD_PRELOAD and " CHANNEL_VARIABLE,
                               path);
    return NULL;
}

char *blindness_of_tree(const struct tree *tree, bool at_mark)
{
    char *reason = NULL;
    FOR_EACH (struct process, process, tree->processes)
        if (!reason)
            reason = examine_process(process, at_mark);
    return reason;
}
