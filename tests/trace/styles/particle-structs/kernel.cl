typedef struct {
    float3 position;
    float3 velocity;
} Particle;

typedef struct { float dt; float gravity; int count; } Settings;

void advance(__global Particle* p, const Settings* s) {
    p->velocity.y -= s->gravity * s->dt;
    p->position.x += p->velocity.x * s->dt;
    p->position.yz += p->velocity.yz * s->dt;
}

__kernel void integrate(__global Particle* particles, Settings settings) {
    int id = get_global_id(0);
    if (id < settings.count) advance(&particles[id], &settings);
}
