#!/usr/bin/perl
# Hosts a game over a bare connection, with no helper, and has kibitzer play it.
# From a heap of stones, take 1, 2 or 3. Whoever takes the last one wins.
use strict;
use warnings;
use IPC::Open2;
use JSON::PP;

# Equal states must give equal text, so the keys are sorted.
my $json = JSON::PP->new->utf8->canonical;

# A position as the daemon wants it. A state is any JSON from which we can go on.
sub node {
    my ( $stones, $player ) = @_;
    my $state = [ $stones, $player ];
    return { state => $state, result => [ $player, 1 - $player ] } if $stones == 0;
    return { state => $state, player => $player, moves => [ map { "take $_" } grep { $_ <= $stones } 1 .. 3 ] };
}

sub apply {
    my ($job) = @_;
    my ( $stones, $player ) = @{ $job->{state} };
    return node( $stones - substr( $job->{move}, -1 ), 1 - $player );
}

# These two requests are all that a host must answer.
my %rules = (
    'rules/start' => sub { node( @{ $_[0]{position} // [ 21, 0 ] } ) },
    'rules/apply' => sub { [ map { apply($_) } @{ $_[0]{jobs} } ] },
);

my $daemon = open2( my $incoming, my $outgoing, 'kibitzer' );
my $last_id = 0;

sub post {
    my (%message) = @_;
    return print {$outgoing} $json->encode( { jsonrpc => '2.0', %message } ), "\n";
}

# Sends a request, and answers the daemon's own until the result comes.
sub call {
    my ( $method, $params ) = @_;
    post( id => ++$last_id, method => $method, params => $params );
    while ( my $line = <$incoming> ) {
        my $message = $json->decode($line);
        if ( !exists $message->{method} ) {
            die "$message->{error}{message}\n" if $message->{error};
            return $message->{result};
        }
        next if !exists $message->{id};    # A notification, such as `info`.
        post( id => $message->{id}, result => $rules{ $message->{method} }->( $message->{params} ) );
    }
    die "the daemon has gone away\n";
}

call( registerGame => { name => 'stones', players => 2, zeroSum => JSON::PP::true } );
my $state = call( setPosition => { game => 'stones' } );
until ( $state->{over} ) {
    my $analysis = call( analyse => { nodes => 20_000 } );
    my $outcome  = $analysis->{score}{outcome} // 'unproven';
    print "player $analysis->{player}: $analysis->{bestMove} ($outcome)\n";
    $state = call( play => { move => $analysis->{bestMove} } );
}
print "player $state->{winners}[0] wins\n";
close $outgoing;
waitpid $daemon, 0;
